# Every table.
name: tables
parts: [table2, table3, table4, table5, all_labels, table6, table7, table8, table9, pool, indicators,
  ablation, gap_steps, full_grid, ablation_plus, development, confirmation, budget, large_scale]
renders: [ecb_plus, budgets]
