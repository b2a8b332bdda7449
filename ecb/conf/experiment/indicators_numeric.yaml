# Covtype with scaling=numeric.
name: indicators_numeric
extends: large_errors
datasets: [covtype]
algos: [ecb, logistic, forest]
scaling: numeric
splits: 10
