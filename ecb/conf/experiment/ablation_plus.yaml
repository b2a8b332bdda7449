# What each of ECB+'s assumptions is worth.
name: ablation_plus
parts:
  - {name: ablation_plus_transductive, extends: transductive}
  - {name: ablation_plus_inductive, extends: inductive, labels: [0.1]}
algos:
  - ecb_plus
  - {source: ecb_plus, assumptions: [labels]}
  - {source: ecb_plus, assumptions: [labels, clusters]}
  - {source: ecb_plus, assumptions: [labels, manifold]}
renders: [ablation_plus]
