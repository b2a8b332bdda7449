# The copy in https://github.com/jbrownlee/Datasets, gzipped, under a header line and with named classes.
name: mammography
title: Mammography
format: frame
rows: 11183
features: 6
target: 6
folder: tables
files: [mammography.csv.gz]
sha256:
  mammography.csv.gz: "6176fb5f5fcdd313f9e7d8f4d08a2500f46ad45db3ad205674d6b4660ea5f588"
fingerprint: "82af007849e1f646"
licence: none stated
credit: Woods and others (1993)
