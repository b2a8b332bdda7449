# Where ECB loses accuracy: Eq. 4's labels, the first network, then the ensemble, for each clusterer.
name: gap_steps
extends: transductive
algos:
  - cluster_labels
  - {source: ecb, n_estimators: 0}
  - ecb
  - {source: cluster_labels, clusterer: kmeans}
  - {source: ecb, n_estimators: 0, clusterer: kmeans}
  - {source: ecb, clusterer: kmeans}
renders: [gap_steps]
