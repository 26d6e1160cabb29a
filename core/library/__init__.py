"""The public Python functions, and the results that they return. docs/python.md describes them."""
