// A second MicroPython interpreter, in a web worker, so that a bot's search never delays a key event.
//
// It receives { requestId, module, request } and posts { requestId, response }. `request` and `response` are JSON
// text: see web/worker.py and browser/worker_status.py. An empty `request` only imports `module`.
// The site builder replaces the value of BUILD.
const BUILD = null;

const HEAP_BYTES = 8 * 2 ** 20; // so that it rarely grows, which is unsafe (see browser/heap.py)
const SITE_URL = new URL(BUILD ? "../" : "../../../", location);
const WORKER_MODULE = "game.web.worker";
const MAX_CALLS_PER_MESSAGE = 5;

async function fetchFile(name) {
  const response = await fetch(new URL(name, SITE_URL));
  if (!response.ok) throw new Error(`${name} could not be loaded: HTTP status ${response.status}.`);
  return response;
}

// Downloads the site's file `name` to `path` in the interpreter's file system.
async function installFile(python, name, path) {
  const bytes = new Uint8Array(await (await fetchFile(name)).arrayBuffer());
  python.FS.mkdirTree(("/" + path).replace(/[^/]*$/, ""));
  python.FS.writeFile("/" + path, bytes);
}

// Returns the equivalent of BUILD for a plain checkout, from pyscript.toml.
async function readCheckoutConfig() {
  const toml = await (await fetchFile("pyscript.toml")).text();
  const files = [...toml.matchAll(/^"(.+)" = "\.\/(.+)"/gm)].map((match) => match.slice(1));
  return { interpreter: toml.match(/^interpreter = "(.+)"/m)[1], files, unpack: "" };
}

async function startInterpreter() {
  const { interpreter, files, unpack: bootstrapSource } = BUILD ?? await readCheckoutConfig();
  const loaderUrl = new URL(interpreter, SITE_URL).href;
  const python = await (await import(loaderUrl)).loadMicroPython({
    url: loaderUrl.replace(/\.m?js$/, ".wasm"),
    heapsize: HEAP_BYTES,
  });
  await Promise.all(files.map(([name, path]) => installFile(python, name, path)));
  python.runPython(bootstrapSource);
  return python;
}

const interpreterPromise = startInterpreter();
const bundlePromises = {}; // by module name

async function installBundle(python, module) {
  if (!BUILD?.bundles[module]) return;
  await installFile(python, BUILD.bundles[module], module);
  python.runPython(`archive.add("/${module}")`);
}

const formatResponse = (status, value) => JSON.stringify({ status, value });

// Garbage is collected only between calls into Python, so a message makes several short calls.
async function handleRequest({ requestId, module, request }) {
  const python = await interpreterPromise;
  await Promise.all([WORKER_MODULE, module].map((name) => bundlePromises[name] ??= installBundle(python, name)));
  const { advance_request: advanceRequest } = python.pyimport(WORKER_MODULE);
  if (!request) {
    python.runPython(`import ${module}`);
    return formatResponse("loaded", module);
  }
  let response;
  for (let callCount = 0; callCount < MAX_CALLS_PER_MESSAGE; callCount++) {
    response = advanceRequest(requestId, request);
    if (JSON.parse(response).status === "done") break;
  }
  return response;
}

onmessage = async ({ data }) => {
  const response = await handleRequest(data).catch((error) =>
    formatResponse(error?.name === "PythonError" ? "exception" : "unavailable", String(error)));
  postMessage({ requestId: data.requestId, response });
};
