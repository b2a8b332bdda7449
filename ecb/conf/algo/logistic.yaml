name: logistic
title: Logistic regression
_target_: sklearn.linear_model.LogisticRegression
semi_supervised: false
max_iter: 1000
grid: {C: [1.0, 0.1, 10.0]}
