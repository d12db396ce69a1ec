"""Shared by the tests and the benchmarks: a static server, a page driver and game simulation."""
