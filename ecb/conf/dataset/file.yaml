# Your own fully labelled table: dataset=file dataset.path=my.csv dataset.target=kind
format: table
name: null # default: the file's stem
path: null # CSV, TSV, Parquet or xlsx
target: null # the column of labels
ignore: [] # columns to leave out
categorical: [] # columns of numbers that are codes
encoding: utf-8
sheet: null # of a workbook; default: the one with the target
decimal: null # point or comma, where 1,234 is ambiguous
dates: null # day-first or month-first, where 01/02/2024 is ambiguous
