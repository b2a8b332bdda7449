# The report, from the records alone.
name: report
renders: [report]
