# No hash of the official files is known, so only the shape and the labels are checked.
name: susy
title: SUSY
format: csv
rows: 5000000
features: 18
classes: [0, 1]
n_test: 500000
target: 0
folder: large/susy
files: [SUSY.csv.gz]
url: https://archive.ics.uci.edu/ml/machine-learning-databases/00279/
mirror: https://archive.ics.uci.edu/static/public/279/susy.zip
megabytes: 920
licence: CC BY 4.0
credit: UCI Machine Learning Repository and the donors of its SUSY set
