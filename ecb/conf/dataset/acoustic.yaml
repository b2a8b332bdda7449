# No hash of the official files is known, so only the shape and the labels are checked.
name: acoustic
title: Acoustic
format: libsvm
rows: 98528
features: 50
classes: [1, 2, 3]
n_test: 19705
folder: large/acoustic
files: [acoustic.bz2, acoustic.t.bz2]
url: "https://www.csie.ntu.edu.tw/~cjlin/libsvmtools/datasets/multiclass/vehicle/"
megabytes: 25
licence: none stated
credit: Duarte and Hu (2004), as distributed with LIBSVM
