"""The command-line interface, with one module for each command. It runs on CPython only."""
