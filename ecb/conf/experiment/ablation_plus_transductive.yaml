# ECB+ without some assumptions, on the transductive sets.
name: ablation_plus_transductive
extends: transductive
algos:
  - ecb_plus
  - {source: ecb_plus, assumptions: [labels]}
  - {source: ecb_plus, assumptions: [labels, clusters]}
  - {source: ecb_plus, assumptions: [labels, manifold]}
