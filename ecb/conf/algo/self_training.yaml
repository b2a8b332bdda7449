# Its transduction_ keeps -1 on rows that it never became sure of; predict labels them all.
name: self_training
title: Self-training
_target_: sklearn.semi_supervised.SelfTrainingClassifier
semi_supervised: true
estimator:
  _target_: sklearn.linear_model.LogisticRegression
  max_iter: 1000
