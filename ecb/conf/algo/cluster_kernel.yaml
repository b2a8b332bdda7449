name: cluster_kernel
title: Cluster-Kernel
_target_: ecb.baselines.ClusterKernelClassifier
semi_supervised: true
grid: {clusters_per_class: [2, 1, 10]}
