# Six further sets on which ECB+ was developed.
name: development
extends: confirmation
datasets: [fashion_mnist, nursery, splice, page_blocks, movement_libras, sylva]
renders: [development]
