"""Efficient cluster-based boosting for semi-supervised classification."""

import lazy_loader

# The exports are listed in __init__.pyi. Each is imported on first use, so that the commands start without
# scikit-learn.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
