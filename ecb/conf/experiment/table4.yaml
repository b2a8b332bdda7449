# Table IV: transductive error with 100 labels.
name: table4
extends: table3
labels: [100]
renders: [table4]
