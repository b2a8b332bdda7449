# What standardising Covtype's indicator columns does.
name: indicators
parts: [indicators_standard, indicators_numeric]
renders: [indicators]
