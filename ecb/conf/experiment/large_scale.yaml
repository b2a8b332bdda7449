# Section IV-D: 100 labels, all rows, 200 rounds, held-out test rows. The pool is one more row.
name: large_scale
protocol: large_scale
datasets: [secstr, acoustic, shuttle, covtype, hepmass, susy]
algos: [majority, logistic, forest, {source: ecb, pool_size: null}, ecb, ecb_plus]
labels: [100]
splits: 10
scaling: numeric
timed: true
threads: 1
time_limit: 3600
memory_limit: 8
renders: [large_scale]
