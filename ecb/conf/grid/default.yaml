# Each method's compact grid.
key: grid
folds: 3
