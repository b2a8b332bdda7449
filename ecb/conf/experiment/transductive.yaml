# Section IV-B: official splits, raw features, error on the unlabelled rows.
name: transductive
protocol: transductive
datasets: [g241c, g241d, digit1, usps, coil, bci, text]
algos: [majority, 1nn, svm, logistic, forest, mcssb, regboost, clusterreg, cboost, ecb, ecb_plus]
labels: [10, 100]
splits: 12
scaling: none
