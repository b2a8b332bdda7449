# Table V: the inductive sets.
name: table5
extends: inductive
algos: [majority]
labels: [0.1]
splits: 1
renders: [table5]
