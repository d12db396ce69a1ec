"""The browser front end. No other package uses a browser API."""
