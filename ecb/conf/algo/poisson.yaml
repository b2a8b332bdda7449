name: poisson
title: Poisson
_target_: ecb.baselines.PoissonClassifier
semi_supervised: true
grid: {n_neighbors: [10, 30]}
