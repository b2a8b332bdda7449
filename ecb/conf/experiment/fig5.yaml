# Fig. 5: test error over 1,000 rounds.
name: fig5
extends: large_errors
datasets: [secstr, acoustic, shuttle, covtype]
algos: [{source: ecb, n_estimators: 1000}]
curve: true
splits: 3
renders: [fig5]
