"""The Tetris trainer: practice sessions, fumen drills, the perfect-clear solver, puzzles and game reviews."""
