name: logistic
title: Logistic regression
_target_: ecb.methods.logistic.LogisticClassifier
semi_supervised: false
max_iter: 1000
grid: {C: [1.0, 0.1, 10.0]}
