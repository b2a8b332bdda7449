# Fig. 2: error and time against the unlabelled rows. Past 4,000 rows, only ECB is followed further;
# MCSSB and RegBoost are asked once more, to show where their memory gives out.
name: fig2
parts:
  - extends: large_scale
    algos: [mcssb, regboost, cboost, {source: ecb, pool_size: null}, ecb]
    n_unlabeled: [125, 250, 500, 1000, 2000, 4000]
  - extends: large_scale
    algos: [mcssb, regboost, {source: ecb, pool_size: null}, ecb]
    n_unlabeled: [32000]
  - extends: large_scale
    algos: [{source: ecb, pool_size: null}, ecb]
    n_unlabeled: [null]
datasets: [{source: secstr, extra: true}, acoustic, shuttle]
splits: 5
renders: [fig2]
