# Fig. 3: error and time against the subset size on SecStr.
name: fig3
extends: large_scale
datasets: [secstr]
algos: [{source: ecb, n_estimators: 10, pool_size: null}]
sweep: {subset_size: [20, 50, 120, 300, 800, 2000]}
splits: 5
renders: [fig3]
