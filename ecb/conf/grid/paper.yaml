# Table I in full, for the methods that it lists.
key: paper_grid
folds: 10
