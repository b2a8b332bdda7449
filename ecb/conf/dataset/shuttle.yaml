# The two smallest classes have 10 and 13 rows.
name: shuttle
title: Shuttle
format: csv
rows: 58000
features: 9
classes: [1, 2, 3, 4, 5, 6, 7]
n_test: 14500
delimiter: " "
target: 9
folder: large/shuttle
files: [shuttle.trn.Z, shuttle.tst]
url: https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/shuttle/
mirror: https://archive.ics.uci.edu/static/public/148/statlog+shuttle.zip
sha256:
  shuttle.trn.Z: "ffd2cbf221d4982ccc77c674621c23291447f3fd9484c00d8078858965e0e7ed"
  shuttle.tst: "f776934a628d9b94c482cb058a76ddaa63823e0f74aec065813c9dff3b89d661"
fingerprint: "890887ee5e737ca4"
licence: CC BY 4.0
credit: UCI Machine Learning Repository and the donors of its Shuttle set
