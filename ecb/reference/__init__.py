"""The paper's figures and our per-split reference results."""
