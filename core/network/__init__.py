"""Discrete Bayesian networks: structure learning, tables and exact inference."""
