"""One-Night Arcade: Snake and Tetris, with the same rules in the browser and in CPython."""
