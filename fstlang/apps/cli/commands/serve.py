"""`fstlang serve`."""

from pathlib import Path

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions, needs_extra
from fstlang.apps.playground import limits
from fstlang.loading.models import locate_all


@click.command()
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@options.use
@options.settings
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    help="The port to listen on.  [default: 8642, or any that is free]",
)
@click.option("--open", "opens", is_flag=True, help="Open the page in your browser.")
@click.option(
    "--seconds",
    type=click.IntRange(1, 86_400),
    default=limits.SECONDS,
    show_default=True,
    metavar="N",
    help="Stop any job that takes longer.",
)
@click.option(
    "--memory",
    type=click.IntRange(200, 10**7),
    default=limits.MEGABYTES,
    show_default=True,
    metavar="MB",
    help="Stop any job that needs more.",
)
def serve(
    sources: tuple[str, ...], model: ModelOptions, port: int | None, opens: bool, seconds: int, memory: int
) -> None:
    """Start the playground, an editor in the browser. It draws and explains as you type.

    It serves this machine alone, and reads only below the current folder. Of several sources, each applies to the
    result of those before it.

    \b
      fstlang serve
      fstlang serve nouns.lexc spelling.twolc
    """
    import threading
    import webbrowser

    from fstlang.apps.playground.files import ServedFiles
    from fstlang.apps.playground.supervisor import Supervisor

    with needs_extra("serve"):
        from fstlang.apps.playground import server

    folder = Path.cwd().resolve()
    served = ServedFiles(folder, model.settings)
    stages = [served.name_of(path) or str(path) for source in sources for path in locate_all(source)]
    for stage in stages:
        served.read(stage)

    def show_address(address: str) -> None:
        click.echo(f"The playground is at {address}")
        click.echo(f"It reads only below {click.format_filename(folder)}. Ctrl-C stops it.")
        if opens:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    supervisor = Supervisor(seconds, memory, model.settings)
    server.serve(server.Playground(folder, stages, model.use or "", supervisor), port, show_address)
