# Error against the number of labels, on random rows and on chosen ones. A round of choosing ends at each count.
name: budget
splits: 5
scaling: numeric
parts:
  - name: budget_numeric
    datasets: [usps, coil, yeast, page_blocks]
    algos: &plain
      - &ours {source: ecb.labeling.learner.TableLearner, name: ecb_label}
      - &logistic {source: ecb.bench.peers.SkrubClassifier, name: skrub_logistic}
      - &forest {source: ecb.bench.peers.SkrubClassifier, name: skrub_forest, learner: forest}
    parts:
      - {protocol: random_labels, labels: [100, 150, 200, 300]}
      - {protocol: chosen_labels, labels: [25, 50, 75, 100]}
  - name: budget_mixed
    datasets: [adult, mammography, mpg, penguins, taxis]
    algos: *plain
    labels: [50, 100]
    parts: &both [{protocol: random_labels}, {protocol: chosen_labels}]
  - name: budget_sms
    datasets: [sms_spam]
    algos: &text
      - *ours
      - {source: ecb.labeling.learner.TableLearner, name: ecb_label_embed, embed: true}
      - *logistic
      - *forest
      - {source: ecb.bench.peers.EmbeddingClassifier, name: embedding_logistic}
    labels: [50, 100]
    parts: *both
  - name: budget_banking
    datasets: [banking77]
    algos: *text
    parts:
      - {protocol: random_labels, labels: [385]}
      - {protocol: chosen_labels, labels: [231, 308, 385]}
  - name: budget_one_label
    protocol: transductive
    datasets: [usps, coil, yeast, page_blocks, movement_libras, vehicle, wdbc]
    algos: [ecb_plus, poisson]
    labels: [2]  # a draw has at least one row of each class, so this is one label a class
renders: [budget]
