# Columns 10 to 53 are indicators. The rows are not shuffled.
name: covtype
title: Covtype
format: csv
rows: 581012
features: 54
classes: [1, 2, 3, 4, 5, 6, 7]
target: 54
folder: large/covtype
files: [covtype.data.gz]
url: https://archive.ics.uci.edu/ml/machine-learning-databases/covtype/
mirror: https://ndownloader.figshare.com/files/5976039 # the copy that scikit-learn fetches
megabytes: 11
sha256:
  covtype.data.gz: "614360d0257557dd1792834a85a1cdebfadc3c4f30b011d56afee7ffb5b15771"
fingerprint: "2549f964ad20862f"
licence: CC BY 4.0
credit: UCI Machine Learning Repository and the donors of its Covtype set
