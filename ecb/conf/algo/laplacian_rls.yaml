name: laplacian_rls
title: Laplacian RLS
_target_: ecb.baselines.LaplacianRLSClassifier
semi_supervised: true
grid:
  - {n_neighbors: [5], power: [2], graph_weight: [10000.0, 0.0]}
  - {n_neighbors: [50], power: [5], graph_weight: [10000.0]}
