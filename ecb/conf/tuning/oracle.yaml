# The setting with the best mean test error. Optimistic.
name: oracle
