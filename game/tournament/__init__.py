"""The page's tournament, without the browser: entrants, runs, the bracket and the referee's server."""
