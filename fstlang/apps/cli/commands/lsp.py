"""`fstlang lsp`."""

import click

from fstlang.apps.cli.common import needs_extra
from fstlang.apps.cli.options import settings_options
from fstlang.base.settings import CompileSettings


@click.command()
@settings_options
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False, help="Many editors pass this.")
def lsp(settings: CompileSettings) -> None:
    """Run the language server, on standard input and output. An editor starts this by itself.

    It serves .fstl, lexc, twolc, foma and lexd files.
    """
    with needs_extra("lsp"):
        from fstlang.apps.lsp.server import serve

    serve(settings)
