name: lem_1nn
title: LEM+1NN
_target_: ecb.baselines.LaplacianEigenmapClassifier
semi_supervised: true
grid: {n_components: [10, 5, 20, 50]}
