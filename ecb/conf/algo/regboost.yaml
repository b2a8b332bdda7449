name: regboost
title: RegBoost
_target_: ecb.baselines.RegBoostClassifier
semi_supervised: true
grid: {n_neighbors: [5, 3], n_estimators: [20, 5]}
paper_grid:
  n_neighbors: [3, 4, 5, 6]
  sample_rate: [0.1, 0.25, 0.5]
  n_estimators: [20, 50]
large_scale: {sample_rate: 0.1, n_estimators: 200}
