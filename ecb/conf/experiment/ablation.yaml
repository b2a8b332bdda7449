# What each of ECB's options is worth.
name: ablation
parts: [ablation_transductive, ablation_inductive]
renders: [ablation]
