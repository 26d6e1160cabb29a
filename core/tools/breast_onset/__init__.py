"""A healthy woman's risk of breast cancer, and what she can change."""
