name: transfusion
title: Transfusion
format: text
rows: 748
features: 4
classes: [0, 1]
skip: 1
target: 4
folder: uci/transfusion
files: [transfusion.data]
url: https://archive.ics.uci.edu/ml/machine-learning-databases/blood-transfusion/
mirror: https://archive.ics.uci.edu/static/public/176/blood+transfusion+service+center.zip
sha256:
  transfusion.data: "96c8e1091b9c037bcaf25a19b24b49d07771cd88689ffd273e056e9e8845ffe7"
fingerprint: "3273789f0c37c065"
licence: CC BY 4.0
credit: UCI Machine Learning Repository and the donors of its blood-transfusion set
