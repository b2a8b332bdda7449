# Fig. 5: test error over 1,000 rounds on all rows.
name: fig5
extends: large_errors
datasets: [secstr, acoustic, shuttle]
algos: [{source: ecb, n_estimators: 1000, pool_size: null}]
curve: true
splits: 5
renders: [fig5]
