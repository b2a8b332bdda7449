# Table III: transductive error with 10 labels.
name: table3
extends: transductive
algos: [majority, 1nn, svm, logistic, forest, lem_1nn, qc_cmn, discrete_reg, sgt, laplacian_rls, tsvm,
  cluster_kernel, data_dep_reg, lds, adaboost, assemble, regboost, mcssb, clusterreg_mlp, clusterreg,
  cboost, ecb_printed, ecb, self_training, label_spreading, poisson, ecb_plus]
labels: [10]
tunings: [cv, none, oracle]
renders: [table3]
