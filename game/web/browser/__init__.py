"""Wrappers for the browser APIs, one module each."""
