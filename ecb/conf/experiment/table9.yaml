# Table IX: how time and memory grow with the rows.
name: table9
extends: large_scale
datasets: [covtype]
algos:
  - {source: mcssb, n_estimators: 20}
  - {source: regboost, n_estimators: 20}
  - {source: cboost, n_estimators: 20}
  - {source: ecb, n_estimators: 20, pool_size: null}
  - {source: ecb, n_estimators: 20}
n_unlabeled: [2000, 4000, 8000, 32000, 128000, null]
splits: 1
time_limit: 120
memory_limit: 4
renders: [table9]
