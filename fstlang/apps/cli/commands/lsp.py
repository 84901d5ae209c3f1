"""`fstlang lsp`."""

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions, needs_extra


@click.command()
@options.settings
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False, help="Many editors pass this.")
def lsp(model: ModelOptions) -> None:
    """Run the language server, on standard input and output. An editor starts this by itself.

    It serves .fstl, lexc, twolc, foma and lexd files.
    """
    with needs_extra("lsp"):
        from fstlang.apps.lsp.server import serve

    serve(model.settings)
