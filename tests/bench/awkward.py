"""Estimators that misbehave on request."""

import os
import signal
import time
from pathlib import Path

import numpy as np
from sklearn.base import BaseEstimator


class Awkward(BaseEstimator):
    def __init__(self, act="nothing", folder=""):
        self.act = act
        self.folder = folder

    def fit(self, X, y):
        if self.folder:
            Path(self.folder, f"{os.getpid()}-{time.time_ns()}").touch()
        if self.act == "raise":
            raise RuntimeError("no luck")
        if self.act == "crash":
            os._exit(7)
        if self.act == "crash once" and not Path(self.folder, "crashed").exists():
            Path(self.folder, "crashed").touch()
            os._exit(7)
        if self.act == "get warned":
            signal.raise_signal(signal.SIGUSR2)
        if self.act == "grow":
            self.ballast_ = np.ones(100_000_000)
        if self.act == "scribble":
            assert X.any()
            X[:] = 0
        time.sleep({"hang": 60, "grow": 60, "dawdle": 0.05, "crash once": 0.05}.get(self.act, 0))
        self.label_ = y.max()
        return self

    def predict(self, X):
        return np.full(X.shape[0], self.label_)
