# Table II: the transductive sets.
name: table2
extends: transductive
algos: [majority]
labels: [100]
splits: 1
renders: [table2]
