"""The paper: clustering, the loss, subset selection, the RBF network and Algorithm 1."""
