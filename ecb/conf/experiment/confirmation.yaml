# Six sets that played no part in designing ECB+.
name: confirmation
extends: large_errors
datasets: [fashion_mnist, nursery, splice, page_blocks, movement_libras, sylva]
algos: [majority, logistic, svm, forest, self_training, label_spreading, ecb, ecb_plus]
n_unlabeled: [20000]  # binds on Fashion-MNIST alone, where label spreading would take minutes a draw
renders: [confirmation]
