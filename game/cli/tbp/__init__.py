"""Both sides of the Tetris Bot Protocol (TBP): the built-in bot as a TBP bot, and a front end for others."""
