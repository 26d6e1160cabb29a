"""A site's file: `dataset` loads it through a `mapping`, which `suggest` proposes and `review`
checks. `reading` says what was read, and `examples` makes templates and example files.
"""
