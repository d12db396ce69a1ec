"""The values of the "status" field in the web worker's responses. static/worker.js has the same strings."""

STATUS_LOADED = "loaded"  # the value is the name of the module that was imported
STATUS_RUNNING = "running"  # the value is the latest progress report, or None
STATUS_DONE = "done"  # the value is the coroutine's return value
STATUS_EXCEPTION = "exception"  # the value is a Python traceback
STATUS_UNAVAILABLE = "unavailable"  # the runtime or a bundle failed to load; the value is the reason
