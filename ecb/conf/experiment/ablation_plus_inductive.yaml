# ECB+ without some assumptions, on the inductive sets.
name: ablation_plus_inductive
extends: inductive
labels: [0.1]
algos:
  - ecb_plus
  - {source: ecb_plus, assumptions: [labels]}
  - {source: ecb_plus, assumptions: [labels, clusters]}
  - {source: ecb_plus, assumptions: [labels, manifold]}
