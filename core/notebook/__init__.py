"""Python's `models`, `validate`, `recalibrate` and `train`, and the objects that they return.

Each prints in a terminal and in a notebook, and gives its tables as DataFrames. `predict` and
`reading` are in `core/workflows/library.py`, so that they need not wait for these imports.
"""
