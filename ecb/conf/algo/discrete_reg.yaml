name: discrete_reg
title: Discrete Reg.
_target_: ecb.baselines.DiscreteRegClassifier
semi_supervised: true
grid: {n_neighbors: [10, 5, 50]}
