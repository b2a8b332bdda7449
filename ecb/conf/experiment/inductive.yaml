# Section IV-C: ten folds, with a share of each training fold labelled.
name: inductive
protocol: inductive
datasets: [australian, balance, bupa, contraceptive, dermatology, ecoli, german, glass, haberman,
  heart_cleveland, horse_colic, house_votes, ionosphere, mammographic, pima, spect, vehicle,
  transfusion, wdbc, yeast]
algos: [majority, 1nn, svm, logistic, forest, mcssb, regboost, clusterreg, cboost, ecb, ecb_plus]
labels: [0.05, 0.1, 0.2]
splits: 10
scaling: standard
