"""The `oncurve` command. Each command imports what it needs when it runs, to start quickly."""

from typing import Any

import click

from ..errors import InputError
from .models import models, rebuild
from .predict import predict
from .serve import serve
from .train import train


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(2)


@click.group(cls=_Commands, commands=[serve, predict, train, models, rebuild])
@click.version_option(package_name="oncurve")
def main() -> None:
    """Cancer survival curves and what-ifs, on your own machine."""
