"""Thrust & Parry (Empujar y Detener). Numbers in brackets cite the rules in docs/rules.md."""
