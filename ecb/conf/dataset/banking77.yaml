# banking_data/train.csv and test.csv of https://github.com/PolyAI-LDN/task-specific-datasets, gzipped.
name: banking77
title: Banking77
format: frame
rows: 13083
features: 1
target: 1
n_test: 3080
folder: tables
files: [banking77_train.csv.gz, banking77_test.csv.gz]
sha256:
  banking77_train.csv.gz: "eec5f16d49941f140cc6eb7b31c721615609908d6211ecc9993781589fb87b2e"
  banking77_test.csv.gz: "e90d8ab60d56afe35565762114f3e276f458921b11d09ed0baaf2adc44a13894"
fingerprint: "285c5d208bc7e4ef"
licence: CC BY 4.0
credit: Casanueva and others (2020), PolyAI
