name: assemble
title: ASSEMBLE
_target_: ecb.baselines.AssembleClassifier
semi_supervised: true
grid: {svm_cost: [10.0, 100.0], n_estimators: [20, 5]}
