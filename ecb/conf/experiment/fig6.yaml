# Fig. 6: time against the subset size for each selection, with validation stopping.
name: fig6
extends: large_scale
datasets: [covtype, hepmass, susy, secstr, shuttle]
algos:
  - {source: ecb, early_stopping: true, n_iter_no_change: 3, pool_size: null}
  - {source: ecb, early_stopping: true, n_iter_no_change: 3, selection: cluster}
n_unlabeled: [40000]
sweep: {selection: [random, kernel, cluster], subset_size: [1000, 3000, 10000]}
splits: 2
renders: [fig6]
