name: house_votes
title: House votes
format: text
rows: 435
features: 16
classes: [democrat, republican]
target: 0
codes: {"n": 0, "y": 1}
folder: uci/house_votes
files: [house-votes-84.data]
url: https://archive.ics.uci.edu/ml/machine-learning-databases/voting-records/
mirror: https://archive.ics.uci.edu/static/public/105/congressional+voting+records.zip
sha256:
  house-votes-84.data: "c87c14110a5ba91d4a1e313ec7392824458152bf071fa5f5452340488337936e"
fingerprint: "a1dca17efd581df3"
licence: CC BY 4.0
credit: UCI Machine Learning Repository and the donors of its voting-records set
