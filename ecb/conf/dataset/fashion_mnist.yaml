# A development set.
name: fashion_mnist
title: Fashion-MNIST
format: idx
rows: 70000
features: 784
classes: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
n_test: 10000
folder: large/fashion_mnist
files: [train-images-idx3-ubyte.gz, train-labels-idx1-ubyte.gz, t10k-images-idx3-ubyte.gz, t10k-labels-idx1-ubyte.gz]
url: http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/
mirror: https://github.com/zalandoresearch/fashion-mnist/raw/master/data/fashion/
megabytes: 31
system_folder: /usr/share/datasets/fashion-mnist
fingerprint: "b4b2a45d81777bf2"
licence: MIT
credit: Zalando SE, https://github.com/zalandoresearch/fashion-mnist
