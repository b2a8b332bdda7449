# The copy in https://github.com/stedy/Machine-Learning-with-R-datasets, gzipped.
name: sms_spam
title: SMS spam
format: frame
rows: 5574
features: 1
target: 0
folder: tables
files: [sms_spam.csv.gz]
sha256:
  sms_spam.csv.gz: "91e8d043845de6f691e207bd54f5e4271aa4319f67899685a9a23323d1aecb46"
fingerprint: "d9d59e501697a788"
licence: CC BY 4.0, unconfirmed
credit: Almeida and Gómez Hidalgo; UCI Machine Learning Repository
