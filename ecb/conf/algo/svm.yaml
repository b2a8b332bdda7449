name: svm
title: SVM
_target_: ecb.baselines.GaussianSVMClassifier
semi_supervised: false
grid: {cost: [10.0, 100.0, 3.0]}
