name: majority
title: Majority
_target_: sklearn.dummy.DummyClassifier
semi_supervised: false
