# Fig. 3: error and time against the subset size on SecStr.
name: fig3
extends: large_scale
datasets: [secstr]
algos: [{source: ecb, n_estimators: 10, pool_size: null}, {source: ecb, n_estimators: 10}]
sweep: {subset_size: [30, 100, 300, 1000, 3000]}
splits: 2
renders: [fig3]
