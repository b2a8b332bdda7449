"""Protocols, tuning, the runner and its result store."""
