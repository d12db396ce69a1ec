"""The built-in Tetris bots: bitboard, move generator, evaluators, searches and controller."""
