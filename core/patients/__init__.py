"""Unchecked patients and their checks: `files` reads a `table.Table`, `inputs` says what a model
takes, and `checking.check` makes `batch.Patients`. The rest reads cells and identifies patients.
"""
