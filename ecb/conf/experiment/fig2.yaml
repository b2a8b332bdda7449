# Fig. 2: error and time against the unlabelled rows.
name: fig2
extends: large_scale
datasets: [secstr, acoustic, shuttle]
algos: [mcssb, regboost, cboost, {source: ecb, pool_size: null}, ecb]
n_unlabeled: [500, 2000, 8000, null]
splits: 2
time_limit: 30
memory_limit: 4
renders: [fig2]
