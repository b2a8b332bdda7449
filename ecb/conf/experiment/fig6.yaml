# Fig. 6: time against the subset size for each selection, with validation stopping.
name: fig6
extends: large_scale
datasets: [covtype, hepmass, susy]
algos: [{source: ecb, early_stopping: true, n_iter_no_change: 3, pool_size: null}]
n_unlabeled: [40000]
sweep: {selection: [random, kernel, cluster], subset_size: [1000, 1600, 2500, 4000, 6300, 10000]}
splits: 5
renders: [fig6]
