name: label_spreading
title: Label spreading
_target_: sklearn.semi_supervised.LabelSpreading
semi_supervised: true
kernel: knn
grid: {n_neighbors: [7, 20]}
