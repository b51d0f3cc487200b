"""A whole game to extend: each turn everyone writes one argument, and dice say how it goes."""

from pbem.engine.simple.position import Argument, Position, Settings
from pbem.engine.simple.ruleset import SimpleRuleset

__all__ = ["Argument", "Position", "Settings", "SimpleRuleset"]
