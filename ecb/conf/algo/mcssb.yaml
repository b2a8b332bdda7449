name: mcssb
title: MCSSB
_target_: ecb.baselines.MCSSBClassifier
semi_supervised: true
grid: {sigma: [0.15, 0.05], n_estimators: [20, 5]}
paper_grid:
  sigma: [0.01, 0.05, 0.1, 0.15, 0.2, 0.25, 0.5, 0.8, 1.0]
  sample_rate: [0.1, 0.5, 0.8, 1.0]
  n_estimators: [20, 50]
large_scale: {sample_rate: 0.1, n_estimators: 200}
