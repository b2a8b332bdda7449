# What decides ECB's error on Covtype: the scaling of its indicator columns, and some settings.
name: indicators
parts: [indicators_standard, indicators_numeric]
renders: [indicators]
