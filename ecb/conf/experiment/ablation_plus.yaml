# What each of ECB+'s assumptions is worth.
name: ablation_plus
parts: [ablation_plus_transductive, ablation_plus_inductive]
renders: [ablation_plus]
