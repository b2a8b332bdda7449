# adult-train.csv of https://github.com/jbrownlee/Datasets, gzipped, under a header line.
name: adult
title: Adult
format: frame
rows: 32561
features: 14
target: 14
folder: tables
files: [adult.csv.gz]
sha256:
  adult.csv.gz: "552165ebb3df8b25c2a054e741c011f10a57d27b4fd34599825675fd1fe91ea0"
fingerprint: "23399b06dc55aebe"
licence: CC BY 4.0, unconfirmed
credit: Becker and Kohavi; UCI Machine Learning Repository
