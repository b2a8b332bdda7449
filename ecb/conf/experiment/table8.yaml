# Table VIII: error by subset selection.
name: table8
extends: large_errors
datasets: [covtype, hepmass, susy, secstr, shuttle, acoustic]
sweep: {selection: [random, kernel, cluster]}
splits: 10
renders: [table8]
