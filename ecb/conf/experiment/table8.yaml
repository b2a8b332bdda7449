# Table VIII: error by subset selection, on all rows. The last row is the default pool.
name: table8
extends: large_scale
datasets: [covtype, hepmass, susy, shuttle, acoustic]
algos:
  - {source: ecb, pool_size: null, selection: random}
  - {source: ecb, pool_size: null, selection: kernel}
  - {source: ecb, pool_size: null}
  - ecb
splits: 5
renders: [table8]
