name: "1nn"
title: 1NN
_target_: sklearn.neighbors.KNeighborsClassifier
semi_supervised: false
n_neighbors: 1
