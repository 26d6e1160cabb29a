import click

from ..paths import SHIPPED_MODELS


@click.command()
def reword() -> None:
    """Bring the shipped cards up to date with the tools' TOML files, without fitting again."""
    from ..workflows import rebuild

    for card in rebuild.reword(SHIPPED_MODELS):
        click.echo(f"Saved {SHIPPED_MODELS / card.tool / card.name}", err=True)
