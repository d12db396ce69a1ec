// A worker of tournament_frame.js: the referee, which runs tournament/server.py, or an entrant's runner/bot_host.py.
// The referee starts Python and takes a snapshot of its memory, which has no entrant's code. Each host starts from
// that snapshot, many times faster than from Python's source.
{
  const MAX_HOST_MEMORY_BYTES = 256 * 1024 * 1024; // docs/tournament.md states this value
  const WASM_PAGE_BYTES = 65_536;
  const UPLOAD_DIRECTORY = "/uploads/"; // as in tournament/server.py
  const HOST_IMPORTS = "import game.runner.bot_host, game.runner.adapters.snake, game.runner.adapters.tetris";
  let isHost = false;
  let handleMessage = null;

  // Pyodide has no option for a compiled module or a memory limit, so these replace the calls that it makes.
  function useCompiledModule(module) {
    WebAssembly.instantiateStreaming = async (_, imports) => ({ module, instance: await WebAssembly.instantiate(module, imports) });
  }

  function limitMemory() {
    const { Memory } = WebAssembly;
    const maximum = MAX_HOST_MEMORY_BYTES / WASM_PAGE_BYTES;
    WebAssembly.Memory = new Proxy(Memory, { construct: (_, [descriptor]) => new Memory({ ...descriptor, maximum }) });
  }

  // Free `buffer` now. Pyodide retains its options, and an idle worker may not collect garbage for a long time.
  function releaseBuffer(buffer) {
    const { port1, port2 } = new MessageChannel();
    port2.close();
    port1.postMessage(null, [buffer]);
    port1.close();
  }

  async function startReferee({ files }) {
    const pyodide = await loadSandboxPyodide(files, { _makeSnapshot: true, jsglobals: {} });
    pyodide.runPython(HOST_IMPORTS);
    pyodide.runPython("from game.runner.sandbox_runtime import install_python_lru_cache; install_python_lru_cache()");
    const snapshot = pyodide.makeMemorySnapshot();
    const server = pyodide.runPython("from game.tournament.server import TournamentServer; TournamentServer()");
    handleMessage = ({ events, request, uploads }) => {
      if (events) return server.advance(events);
      uploads.forEach((bytes, index) => writeSandboxFile(pyodide, UPLOAD_DIRECTORY + index, new Uint8Array(bytes)));
      const response = server.handle_request(request);
      uploads.forEach((_, index) => pyodide.FS.unlink(UPLOAD_DIRECTORY + index));
      return response;
    };
    return snapshot;
  }

  async function startHost({ files, snapshot, entrant }) {
    limitMemory();
    const pyodide = await loadSandboxPyodide(files, { _loadSnapshot: snapshot, jsglobals: {} });
    releaseBuffer(snapshot.buffer);
    const discardOutput = { write: (bytes) => bytes.length };
    pyodide.setStdout(discardOutput);
    pyodide.setStderr(discardOutput);
    for (const [path, encodedBytes] of Object.entries(entrant.files)) {
      writeSandboxFile(pyodide, path, Uint8Array.from(atob(encodedBytes), (byte) => byte.charCodeAt(0)));
    }
    pyodide.FS.chdir(entrant.directory);
    handleMessage = pyodide.runPython("game.runner.bot_host.BotHost().handle_request");
    return "";
  }

  // The first message starts the worker, and each later one is a request.
  onmessage = async ({ data }) => {
    try {
      if (handleMessage) {
        postMessage(handleMessage(data));
      } else {
        isHost = Boolean(data.entrant);
        useCompiledModule(data.wasmModule);
        postMessage(await (isHost ? startHost(data) : startReferee(data)));
      }
    } catch (error) {
      if (!isHost) console.error(error);
      postMessage(null); // the interpreter has exited, for example through os._exit
    }
  };
}
