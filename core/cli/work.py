import pickle
import re
import sys
from typing import Any

import click


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        # The server knows as `core` the package that this process knows as `oncurve.core`.
        return super().find_class(re.sub(r"^core\.", "oncurve.core.", module), name)


@click.command(hidden=True)
@click.argument("job", type=int)
def work(job: int) -> None:
    """Run a job. Only Oncurve itself starts this, and it writes the standard input."""
    from ..workflows import worker

    worker.work(job, *_Unpickler(sys.stdin.buffer).load())
