// The sandbox's worker. frame.js appends it to Pyodide's scripts. It passes requests to runner/sandbox_server.py
// or, if it is given pyflakes, to runner/lint_server.py.
{
  const REQUEST_TIMEOUT_MS = 3000; // TIMEOUT_MESSAGE in runner/sandbox_server.py states this value
  const REPEAT_INTERRUPT_DELAY_MS = 500; // in case the user's code catches KeyboardInterrupt
  const MAX_TRACING_ALLOWANCE_MS = 1500;
  const MAX_CLOCK_STEP_MS = 500; // a longer gap between two polls is a suspended computer, not the bot's time
  const POLLS_PER_CLOCK_READ = 32;
  const NO_SIGNAL = 0;
  const SIGINT = 2;
  let remainingMs = Infinity;
  let remainingAllowanceMs = 0;
  let lastClockMs = 0;
  let pollCount = 0;
  let handleRequest = null;

  // Pyodide polls element 0 for a signal. An interrupt gives a traceback, which terminating the worker wouldn't.
  const interruptBuffer = {
    get 0() {
      pollCount += 1;
      if (pollCount % POLLS_PER_CLOCK_READ !== 0) return NO_SIGNAL;
      const clockMs = Date.now();
      remainingMs -= Math.max(0, Math.min(clockMs - lastClockMs, MAX_CLOCK_STEP_MS));
      lastClockMs = clockMs;
      if (remainingMs > 0) return NO_SIGNAL;
      remainingMs = REPEAT_INTERRUPT_DELAY_MS;
      return SIGINT;
    },
    set 0(_) {},
  };

  // The debugger's own work doesn't count against the bot.
  function extendTimeout(durationMs) {
    const extensionMs = Math.min(durationMs, remainingAllowanceMs);
    remainingAllowanceMs -= extensionMs;
    remainingMs += extensionMs;
  }

  // Start Pyodide from `files`, a table of ArrayBuffers by name, and return the server's request handler.
  async function startServer(files) {
    const pyodide = await loadSandboxPyodide(files);
    pyodide.setInterruptBuffer(interruptBuffer);
    if (files["pyflakes.zip"]) {
      writeSandboxFile(pyodide, "/arcade/pyflakes.zip", new Uint8Array(files["pyflakes.zip"]));
      pyodide.runPython("import sys; sys.path.append('/arcade/pyflakes.zip')");
      return pyodide.runPython("from game.runner.lint_server import handle_request; handle_request");
    }
    const createServer = pyodide.runPython("from game.runner.sandbox_server import SandboxServer; SandboxServer");
    const server = createServer(extendTimeout);
    // Called after the server's imports, so that the game's own caches keep the faster implementation.
    pyodide.runPython("from game.runner.sandbox_runtime import install_python_lru_cache; install_python_lru_cache()");
    return server.handle_request.copy();
  }

  // The first message holds the files, and each later one is a request.
  onmessage = async ({ data }) => {
    try {
      if (handleRequest) {
        remainingMs = REQUEST_TIMEOUT_MS;
        remainingAllowanceMs = MAX_TRACING_ALLOWANCE_MS;
        lastClockMs = Date.now();
        postMessage(handleRequest(data));
      } else {
        handleRequest = await startServer(data);
        postMessage("");
      }
    } catch {
      postMessage(null); // the interpreter has exited, for example through os._exit
    }
  };
}
