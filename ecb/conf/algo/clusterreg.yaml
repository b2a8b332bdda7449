name: clusterreg
title: ClusterReg (RBFN)
_target_: ecb.ClusterRegClassifier
semi_supervised: true
grid:
  - {clusters_per_class: [2]}
  # Beyond Table I, whose ridge leaves a single network almost flat.
  - {clusters_per_class: [2, 1], alpha_min: [0.001], alpha_max: [0.001]}
  - {clusters_per_class: [4], sigma: [0.1], alpha_min: [0.01], alpha_max: [0.01]}
paper_grid:
  unlabeled_weight: [1.0, 0.1, 0.01, 0.001, 0.0001]
  clusters_per_class: [2, 1, 3, 4]
  sigma: [0.5, 0.0001, 0.001, 0.01, 0.05, 0.1, 0.75, 1.0, 1.5, 2.0]
