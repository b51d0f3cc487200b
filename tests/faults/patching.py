"""Changing the product from outside, in the stack's own processes."""

import sys
from pkgutil import resolve_name


def replace(name, value):
    """Replaces `module:attribute`, also wherever it was imported. It fails if that has moved."""
    old, attribute = resolve_name(name), name.partition(":")[2]
    for module in [module for key, module in sys.modules.items() if key.startswith("pbem")]:
        if vars(module).get(attribute) is old:
            setattr(module, attribute, value)
