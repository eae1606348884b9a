"""Advice for a player: ``suggest_plan`` and ``suggest_move``."""
