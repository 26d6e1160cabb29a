"""Survival after a diagnosis of colon or rectal cancer."""
