"""Game-independent code: the rules engine, options, input logs, replays, sessions and the scheduler."""
