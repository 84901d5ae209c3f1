"""What the shell offers when Tab is pressed."""

from pathlib import Path

import click
from click.shell_completion import CompletionItem


def complete_model(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    """Shipped grammars and files. A shell takes either our list or its own list of files, never both."""
    from fstlang.loading.models import shipped_names

    shipped = [name for name in shipped_names() if name.startswith(typed)]
    if not shipped:
        return [CompletionItem(typed, type="file")]
    here = [path for path in sorted(Path().iterdir()) if path.name.startswith(typed) and path.name[0] != "."]
    return [
        *(CompletionItem(name, help="shipped grammar") for name in shipped),
        *(CompletionItem(path.name + "/" * path.is_dir()) for path in here),
    ]
