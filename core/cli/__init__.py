"""The `oncurve` command. Each module here without an underscore defines the command of its name.

A command imports what it needs when it runs, to start quickly.
"""

import logging
import pkgutil
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

from ..api.logs import hide_patient_values
from ..errors import InputError


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [found.name for found in pkgutil.iter_modules(__path__) if found.name[0] != "_"]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = getattr(import_module(f".{cmd_name}", __name__), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(2)

    def __call__(self, *arguments: Any, **options: Any) -> None:
        """Runs the program. Python's own report of a fault could quote a patient."""
        hide_patient_values()
        try:
            super().__call__(*arguments, **options)
        except Exception as error:
            if isinstance(error, OSError) and error.strerror:
                click.echo(f"Error: a file cannot be read or written ({error.strerror}).", err=True)
            else:
                logging.exception("Oncurve met a fault of its own.")
            # Or Python would try a full disk again as it ends, and change the exit status.
            with suppress(OSError):
                sys.stdout.close()
            sys.exit(2)


@click.group(cls=_Commands)
@click.version_option(package_name="oncurve")
def main() -> None:
    """Cancer survival curves and what-ifs, on your own machine."""
