name: adaboost
title: AdaBoost
_target_: ecb.baselines.AdaBoostSVMClassifier
semi_supervised: false
grid: {svm_cost: [10.0, 100.0], n_estimators: [20, 5]}
