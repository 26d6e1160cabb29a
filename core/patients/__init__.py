"""Input definitions, and reading and checking patients against them."""
