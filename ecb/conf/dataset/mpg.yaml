# The copy in https://github.com/mwaskom/seaborn-data, gzipped. The class is the origin.
name: mpg
title: Auto MPG
format: frame
rows: 398
features: 8
target: 7
folder: tables
files: [mpg.csv.gz]
sha256:
  mpg.csv.gz: "8bcf2ccfa7bb80b614892c453915b01aa65469109981d9bf3dff50a5354cc261"
fingerprint: "9a31a3a5c083a052"
licence: CC BY 4.0, unconfirmed
credit: Quinlan; UCI Machine Learning Repository
