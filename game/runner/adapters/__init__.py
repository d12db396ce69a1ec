"""For each game, a module that splits a bot's turn between the referee and the bot's host."""
