name: clusterreg_mlp
title: ClusterReg (MLP)
_target_: ecb.ClusterRegMLPClassifier
semi_supervised: true
grid: {clusterer: [lsc, kmeans], clusters_per_class: [2, 1]}
