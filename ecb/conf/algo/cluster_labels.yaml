# The first step of ECB by itself: each row gets the labels in its cluster.
name: cluster_labels
title: Cluster labels (Eq. 4)
_target_: ecb.boosting.cluster_based.ClusterLabelClassifier
semi_supervised: true
