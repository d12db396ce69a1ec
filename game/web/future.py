"""A substitute for the `__future__` module, which MicroPython lacks. It never evaluates annotations."""

annotations = True
