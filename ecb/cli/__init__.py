"""The two commands: the only code that knows Hydra, prints or exits."""
