"""The `leaklint-lsp` command."""

import sys

import click

from leaklint.version import __version__


@click.command()
@click.option("--stdio", is_flag=True, hidden=True)  # some clients always pass it
@click.version_option(__version__, message="leaklint-lsp %(version)s")
def main(stdio: bool) -> None:
    """Run leaklint's language server on standard input and output."""
    if sys.stdin is None or sys.stdout is None:
        click.echo("leaklint-lsp needs standard input and output, and one is closed", err=True)
        sys.exit(2)
    try:
        from leaklint.integrations.server import create_server
    except ModuleNotFoundError as error:
        click.echo(
            f"leaklint-lsp needs {error.name}: install leaklint-ml with its `lsp` extra", err=True
        )
        sys.exit(2)
    create_server().start_io()
