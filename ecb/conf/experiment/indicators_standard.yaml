# Covtype with scaling=standard.
name: indicators_standard
extends: indicators_numeric
scaling: standard
