# scikit-learn's default kernel width follows the spread of the data, so it suits raw features too.
name: svm
title: SVM
_target_: sklearn.svm.SVC
semi_supervised: false
grid: {C: [1.0, 10.0]}
