"""Survival learners and metrics."""
