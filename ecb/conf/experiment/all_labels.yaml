# Supervised methods given every training label: a floor for Table VI.
name: all_labels
extends: inductive
algos: [logistic, svm, forest]
labels: [1]
