# ECB as printed, with the best of all 200 points of Table I on the test rows.
# It runs with 10 labels, where the gap to the paper is widest.
name: full_grid
extends: transductive
algos: [ecb_printed]
labels: [10]
tunings: [oracle]
grid: paper
