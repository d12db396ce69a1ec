"""Loads and runs users' bots, on CPython and Pyodide. It has no user interface."""
