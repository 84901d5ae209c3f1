"""From results to text, for every front end. `table` maps a format and a type of result to its writer."""

import pkgutil
from importlib import import_module

from fstlang.output import writers

for _module in pkgutil.iter_modules(writers.__path__):
    import_module(f"{writers.__name__}.{_module.name}")
