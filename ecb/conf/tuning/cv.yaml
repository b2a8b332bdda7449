# Grid search by cross-validation over the labelled training rows only.
name: cv
