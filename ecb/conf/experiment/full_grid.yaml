# ECB as printed, with the best of all 200 points of Table I on the test rows.
name: full_grid
extends: transductive
algos: [ecb_printed]
tunings: [oracle]
grid: paper
