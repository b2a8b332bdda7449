# What decides ECB's error on Covtype: the scaling of its indicator columns, and some settings.
name: indicators
parts:
  - {name: indicators_standard, extends: large_errors, scaling: standard}
  - {name: indicators_numeric, extends: large_errors, scaling: numeric}
datasets: [covtype]
splits: 5
algos:
  - logistic
  - forest
  - ecb
  - {source: ecb, clusterer: kmeans}
  - {source: ecb, width_factor: 0.5}
  - {source: ecb, rescale: true, first_subset: proportional}
  - {source: ecb, unlabeled_weight: 0.01}
renders: [indicators]
