name: sgt
title: SGT
_target_: ecb.baselines.SGTClassifier
semi_supervised: true
grid: {n_neighbors: [100, 10]}
