import pickle
import sys

import click


@click.command(hidden=True)
@click.argument("job", type=int)
def work(job: int) -> None:
    """Run a job. Only Oncurve itself starts this, and it writes the standard input."""
    from ..workflows import worker

    worker.work(job, *pickle.load(sys.stdin.buffer))
