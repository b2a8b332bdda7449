# Covtype with scaling=numeric.
name: indicators_numeric
extends: large_errors
datasets: [covtype]
algos:
  - logistic
  - forest
  - ecb
  - {source: ecb, clusterer: kmeans}
  - {source: ecb, width_factor: 0.5}
  - {source: ecb, rescale: true, first_subset: proportional}
  - {source: ecb, unlabeled_weight: 0.01}
scaling: numeric
