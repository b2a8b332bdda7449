# The copy in https://github.com/mwaskom/seaborn-data, gzipped. The class is the pickup borough, which 26 rows lack.
name: taxis
title: Taxis
format: frame
rows: 6407
features: 13
target: 12
folder: tables
files: [taxis.csv.gz]
sha256:
  taxis.csv.gz: "8a12613cf15cbd5abb973e6c7729f8383fff6c71822e75e38c65cc9c55561d15"
fingerprint: "7fba3e6a18f2c18e"
licence: none stated
credit: New York City Taxi and Limousine Commission
