name: data_dep_reg
title: Data-Dep. Reg.
_target_: ecb.baselines.DataDependentRegClassifier
semi_supervised: true
grid: {n_neighbors: [10, 5], class_prior: [null, uniform]}
