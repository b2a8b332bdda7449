"""ECB+: small experts for the labels, cluster and manifold assumptions, and their blend."""
