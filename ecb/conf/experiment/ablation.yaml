# What each of ECB's options is worth, untuned.
name: ablation
parts:
  - {name: ablation_transductive, extends: transductive}
  - {name: ablation_inductive, extends: inductive, labels: [0.1]}
algos:
  - ecb
  - {source: ecb, unlabeled_weight: 0}
  - {source: ecb, clusterer: kmeans}
  - {source: ecb, first_subset: proportional}
  - {source: ecb, rescale: true}
  - {source: ecb, readout: neighbors}
  - {source: ecb, width_factor: 0.4}
  - {source: ecb, first_subset: proportional, rescale: true}
  - {source: ecb, first_subset: proportional, rescale: true, clusterer: kmeans, readout: neighbors}
  # Readings A and B of the method page.
  - {source: ecb, summed_loss: true, first_subset: proportional}
  - {source: ecb, summed_loss: true, first_subset: proportional, clusterer: kmeans}
  - {source: ecb, summed_loss: true, propagate: true, weigh_residuals: false, selection: random}
  - {source: ecb, summed_loss: true, propagate: true, weigh_residuals: false, selection: random, clusterer: kmeans}
renders: [ablation]
