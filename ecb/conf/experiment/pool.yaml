# The default pool against the exact all-rows method, and against no unlabelled term.
name: pool
extends: large_scale
datasets: [shuttle, covtype, secstr]
algos: [ecb, {source: ecb, pool_size: null}, {source: ecb, unlabeled_weight: 0}]
splits: 5
renders: [pool]
