"""Tests that any ruleset can run, to learn whether it does what the server relies on."""

from pbem.conformance.suite import Conformance

__all__ = ["Conformance"]
