"""Survival analysis for every tool: `follow_up` reads outcomes, `intake` prepares training data,
`learners` and the Cox modules fit, and `evaluation` measures the result.
"""
