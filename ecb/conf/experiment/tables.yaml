# Every table.
name: tables
parts: [table2, table3, table4, table5, all_labels, table6, table7, table8, table9, pool, indicators,
  ablation, gap_steps, full_grid, ablation_plus, development, confirmation, budget,
  # ECB on all rows is slow, so its table has five draws. The quick methods get all ten, to serve as rivals.
  {name: large_scale, extends: large_scale, splits: 5, renders: [large_scale]},
  {name: large_rivals, extends: large_scale, algos: [majority, logistic, forest, ecb, ecb_plus]}]
renders: [ecb_plus, budgets]
