defaults:
  - _self_
  - experiment: null
  - dataset: null
  - algo: null
  - tuning: null  # the experiment's own: none, but for the tables, which show all three
  - grid: default
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

output: results/local
seed: 0
workers: null
scheduler: null
compare: null
runs: null
download: small
publish: null
recompute: null

hydra:
  output_subdir: null
  run:
    dir: ${output}
  sweep:
    dir: ${output}/sweeps/${now:%Y-%m-%d_%H-%M-%S_%f}
  callbacks:
    end_of_sweep:
      _target_: ecb.cli.bench.EndOfSweep
