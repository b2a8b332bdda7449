# Table VI: inductive error with 5, 10 and 20% of the labels.
name: table6
extends: inductive
algos: [majority, logistic, svm, forest, self_training, label_spreading, mcssb, regboost, clusterreg,
  cluster_kernel, sgt, cboost, ecb_printed, ecb, ecb_plus]
tunings: [cv, none, oracle]
renders: [table6]
