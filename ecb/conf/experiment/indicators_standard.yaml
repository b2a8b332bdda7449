# Covtype with scaling=standard.
name: indicators_standard
extends: large_errors
datasets: [covtype]
algos: [ecb, logistic, forest]
scaling: standard
splits: 10
