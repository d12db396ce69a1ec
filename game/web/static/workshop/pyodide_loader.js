// Starts Pyodide in a worker of a sandboxed iframe. The iframe's script puts it between Pyodide's scripts and the worker's own.

// WebKit gives caches even to a worker with an opaque origin, and a nested worker would get them again.
// The workers of one iframe share its origin, so they could reach each other through a channel or a lock.
for (const scope of [self, WorkerGlobalScope.prototype, WorkerNavigator.prototype]) {
  for (const name of ["caches", "storage", "Worker", "BroadcastChannel", "locks"]) delete scope[name];
}

// CPython 3.12 allows 1,500 levels of recursion through C. A worker's stack in Chromium holds about 900, and its
// overflow is fatal. Entering the excess levels for good makes such a recursion raise RecursionError instead.
const EXCESS_C_RECURSION_LEVEL_COUNT = 700;

function lowerCRecursionLimit(pyodide) {
  for (let level = 0; level < EXCESS_C_RECURSION_LEVEL_COUNT; level += 1) pyodide._module._Py_EnterRecursiveCall(0);
}

function writeSandboxFile(pyodide, path, bytes) {
  pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
  pyodide.FS.writeFile(path, bytes);
}

// Return Pyodide with the `game` package in /arcade. `files` is a table of ArrayBuffers by name, and `options` are
// passed to `loadPyodide`.
async function loadSandboxPyodide(files, options = {}) {
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (url) => {
    const file = files[String(url).split("/").pop()];
    if (!file) throw new TypeError("The workshop has no network.");
    return new Response(file, { headers });
  };
  const pyodide = await loadPyodide({ indexURL: "file:///", env: { PYTHONHASHSEED: "0" }, stdin: () => null, ...options });
  for (const name of Object.keys(files).filter((name) => name.startsWith("game"))) {
    writeSandboxFile(pyodide, "/arcade/" + name, new Uint8Array(files[name]));
  }
  pyodide.runPython("import sys; sys.path += [path for path in ('/arcade', '/arcade/game.zip') if path not in sys.path]");
  if (!options._loadSnapshot) lowerCRecursionLimit(pyodide); // a snapshot already has the lower limit
  return pyodide;
}
