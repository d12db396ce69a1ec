"""Tetris: rules engine, modes, view, effects, bot API, built-in bots and trainer."""
