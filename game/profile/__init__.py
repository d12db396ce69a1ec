"""The player's persistent data, over a key-value store."""
