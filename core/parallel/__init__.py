"""Spread fits over cores or a cluster, and keep heavy work out of the server's process."""

NEEDS_DASK = 'scheduler: this needs Dask. In the Oncurve folder, run: pip install ".[cluster]"'
