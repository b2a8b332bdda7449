# Fig. 4: the same on Acoustic, and on the other large sets.
name: fig4
extends: fig3
datasets: [acoustic, shuttle, covtype]
n_unlabeled: [80000]
renders: [fig4]
