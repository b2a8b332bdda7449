# Six sets that played no part in designing ECB+.
name: confirmation
protocol: inductive
datasets: [fashion_mnist, nursery, splice, page_blocks, movement_libras, sylva]
algos: [majority, logistic, svm, forest, self_training, label_spreading, ecb, ecb_plus]
labels: [100]
scaling: numeric
