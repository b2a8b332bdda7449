name: lds
title: LDS
_target_: ecb.baselines.LDSClassifier
semi_supervised: true
grid: {rho: [8.0, 2.0]}
