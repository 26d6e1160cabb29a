"""Spread fits over cores or a cluster, and say how far they have come."""

NEEDS_DASK = 'scheduler: this needs Dask. In the Oncurve folder, run: pip install ".[cluster]"'
