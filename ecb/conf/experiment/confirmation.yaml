# Six sets that played no part in designing ECB+.
name: confirmation
extends: large_errors
datasets: [car, fars, kr_vs_k, ada, hypothyroid, flare]
algos: [majority, logistic, svm, forest, self_training, label_spreading, cluster_kernel, ecb, ecb_plus]
n_unlabeled: [20000]  # on more rows, label spreading would take minutes a draw
renders: [confirmation]
