# The target is 'surgical lesion'. Column 2 is a hospital number; 22 and 24 to 27 are known only afterwards.
name: horse_colic
title: Horse colic
format: text
rows: 368
features: 21
classes: [1, 2]
delimiter: " "
target: 23
drop: [2, 22, 24, 25, 26, 27]
folder: uci/horse_colic
files: [horse-colic.data, horse-colic.test]
url: https://archive.ics.uci.edu/ml/machine-learning-databases/horse-colic/
mirror: https://archive.ics.uci.edu/static/public/47/horse+colic.zip
sha256:
  horse-colic.data: "270db486c78796143ffa84b4808118b3d4b96d1bd0f70bf22b3bb0bfca21e547"
fingerprint: "8b2fe7dcb87b36db"
licence: CC BY 4.0
credit: UCI Machine Learning Repository and the donors of its horse-colic set
