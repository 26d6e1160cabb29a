"""The jobs that every interface offers: `predict`, `consult`, `train`, `validation` and `cases`.
`files` loads their patients, `catalogue` finds their models, and `versions` keeps new ones.
"""
