# The paper does not name its variant. This one, with the mass fixed at 1000, has its 27 features.
# No hash of the official files is known, so only the shape and the labels are checked.
name: hepmass
title: Hepmass
format: csv
rows: 10500000
features: 27
classes: [0, 1]
n_test: 3500000
skip: 1
target: 0
surplus_columns: 1
folder: large/hepmass
files: ["1000_train.csv.gz", "1000_test.csv.gz"]
url: https://archive.ics.uci.edu/ml/machine-learning-databases/00347/
megabytes: 2400
licence: CC BY 4.0
credit: UCI Machine Learning Repository and the donors of its Hepmass set
