# The large-scale protocol where only errors matter, so that cells may run side by side.
name: large_errors
extends: large_scale
algos: [ecb]
timed: false
time_limit: null
memory_limit: null
