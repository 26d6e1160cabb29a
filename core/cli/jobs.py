import click

from ._user import who


@click.group()
def jobs() -> None:
    """Follow or cancel training that runs in the background."""


@jobs.command("list")
@click.argument("tool", required=False)
def list_jobs(tool: str | None) -> None:
    """List the jobs of one tool or of all, newest first."""
    from ..workflows.jobs import jobs_of

    for job in jobs_of(tool):
        click.echo(f"{job.id:<4} {job.tool:<15} {job.model:<18} {job.state:<11} {job.message}")


@jobs.command()
@click.argument("job", type=click.IntRange(1, 2**31 - 1))
def cancel(job: int) -> None:
    """Stop a job. Nothing of it is kept."""
    from ..workflows import jobs

    jobs.cancel(job, who())
    click.echo(f"Cancelled job {job}.", err=True)
