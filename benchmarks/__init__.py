"""Benchmarks. Each runs as `python -m benchmarks.NAME`, with the Python in .venv."""
