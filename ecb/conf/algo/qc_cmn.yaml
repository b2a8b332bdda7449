name: qc_cmn
title: QC+CMN
_target_: ecb.baselines.QuadraticCriterionClassifier
semi_supervised: true
grid: {class_prior: [labeled, uniform]}
