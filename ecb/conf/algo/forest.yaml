name: forest
title: Random forest
_target_: sklearn.ensemble.RandomForestClassifier
semi_supervised: false
