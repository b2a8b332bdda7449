# Table VII: the large sets.
name: table7
extends: large_errors
algos: [majority]
splits: 1
renders: [table7]
