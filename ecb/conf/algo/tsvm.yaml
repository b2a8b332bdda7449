name: tsvm
title: TSVM
_target_: ecb.baselines.TSVMClassifier
semi_supervised: true
grid: {cost: [1.0, 10.0]}
