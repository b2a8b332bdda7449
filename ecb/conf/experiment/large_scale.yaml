# Section IV-D: 100 labels, 200 rounds, held-out test rows. Cells run one at a time, under limits.
name: large_scale
protocol: large_scale
datasets: [secstr, acoustic, shuttle, covtype, hepmass, susy]
algos: [majority, logistic, forest, ecb, ecb_plus]
labels: [100]
splits: 10
scaling: numeric
timed: true
time_limit: 300
memory_limit: 8
renders: [large_scale]
