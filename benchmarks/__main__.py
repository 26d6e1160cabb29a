"""Time every feature beside its peer, and print one Markdown table.

With no group named, all but `papers` are run. Exits with 1 if a target is missed.
"""

import compileall
import os
import platform
import secrets
import sys
from dataclasses import replace
from importlib import import_module
from tempfile import TemporaryDirectory

import click

from core.paths import ROOT

from .timing import HEADER, Run, attempt, once

USUAL = (
    "page",
    "python",
    "command",
    "rest",
    "files",
    "validation",
    "cases",
    "fitters",
    "methods",
    "train",
)
GROUPS = (*USUAL, "papers")


def rows_of(group, run):
    if group == "page":
        yield from import_module("benchmarks.page").rows()
    else:
        yield from import_module(f"benchmarks.speed.{group}").rows(run)


def print_group(group, run):
    """How many rows missed a target."""
    missed = 0
    with TemporaryDirectory() as home:
        os.environ["ONCURVE_HOME"] = home
        for row in attempt(group, rows_of(group, run)):
            # In a quick run a slow peer does only part of the work.
            row = replace(row, peer_seconds=None) if run.quick else row
            print(row, flush=True)
            missed += bool(row.missed)
    return missed


@click.command(help=__doc__)
@click.argument("groups", nargs=-1, type=click.Choice(GROUPS))
@click.option("--quick", is_flag=True, help="Small inputs and no pages: shows that the rows run.")
@click.option("--seed", default=secrets.randbelow(10**6), help="By default, a new one.")
def main(groups, quick, seed):
    # Cases and models are stored, and must never reach a site's own database.
    for name in ("ONCURVE_DATABASE_URL", "ONCURVE_SCHEDULER"):
        os.environ.pop(name, None)
    # As after an installation: the peers' output is buffered, and Oncurve has its bytecode too.
    os.environ.pop("PYTHONUNBUFFERED", None)
    for folder in ("core", "oncurve", "pages"):
        compileall.compile_dir(ROOT / folder, quiet=1)
    machine = f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
    print(f"Seed {seed}; {machine}.\n\n{HEADER}", flush=True)
    missed = 0
    for group in groups or [name for name in USUAL if not (quick and name == "page")]:
        more, seconds = once(lambda group=group: print_group(group, Run(seed, quick)))
        click.echo(f"{group} took {seconds:.0f} s.", err=True)
        missed += more
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
