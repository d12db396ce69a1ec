"""Snake: rules, modes, view, effects, bots and the Python API."""
