// Runs Pyodide in a worker (sandbox_worker.js) inside a sandboxed iframe (frame.js). The iframe has an opaque origin,
// so it has no storage and no access to the page, and its content security policy blocks the network.
"use strict";
{
  const BUILD = null; // the build replaces this with the URL of each file, by its name in the sandbox
  const PYODIDE_BASE_URL = "https://cdn.jsdelivr.net/npm/pyodide@0.26.1/";
  const PYODIDE_FILE_NAMES = ["pyodide.asm.js", "pyodide.js", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"];
  const SANDBOX_SCRIPT_NAMES = ["frame.js", "pyodide_loader.js", "sandbox_worker.js", "tournament_frame.js", "tournament_worker.js"];
  const SANDBOX_MODULE_PATTERN = /(?<=^")[^"]+(?=" = true)/gm; // a key of the [sandbox] table in pyscript.toml
  const ESTIMATED_DOWNLOAD_BYTES = 14e6; // a host that compresses doesn't report the decoded size
  const CONTENT_SECURITY_POLICY = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; worker-src blob:";
  const START_TIMEOUT_MS = 120_000;
  const RESPONSE_TIMEOUT_MS = 6000; // twice the time after which sandbox_worker.js interrupts Python
  const TIMEOUT_TICK_MS = 500; // timeouts count ticks, so a suspended computer uses up only one
  const SLOW_REQUEST_MS = 100;

  // Return the equivalent of BUILD for a plain checkout.
  async function getCheckoutUrls() {
    const config = await (await fetch("pyscript.toml")).text();
    return Object.fromEntries([
      ...PYODIDE_FILE_NAMES.map((name) => [name, PYODIDE_BASE_URL + name]),
      ...SANDBOX_SCRIPT_NAMES.map((name) => [name, "game/web/static/workshop/" + name]),
      ...config.match(SANDBOX_MODULE_PATTERN).map((path) => [path, path]),
    ]);
  }

  // Defined at this level so that it retains no screen if the service worker never becomes ready.
  const requestOfflineCache = (registration) => registration.active.postMessage("keep the workshop");

  // Start to download the sandbox's files. `files` resolves to the content of each as an ArrayBuffer, by name.
  // The caller may set `progressBar` at any time.
  function startDownload() {
    const download = { files: null, progressBar: null };
    let loadedBytes = 0;

    async function downloadFile([name, url]) {
      const response = await fetch(url, { priority: "low" }); // the editor comes first
      if (!response.ok || response.headers.get("Content-Type")?.includes("html")) {
        throw new Error(`${url} returned status ${response.status} or an HTML page.`);
      }
      const reader = response.body.getReader();
      const chunks = [];
      for (let result = await reader.read(); !result.done; result = await reader.read()) {
        chunks.push(result.value);
        loadedBytes += result.value.length;
        if (download.progressBar) download.progressBar.value = loadedBytes / ESTIMATED_DOWNLOAD_BYTES;
      }
      return [name, await new Blob(chunks).arrayBuffer()];
    }

    async function downloadAllFiles() {
      const entries = await Promise.all(Object.entries(BUILD ?? await getCheckoutUrls()).map(downloadFile));
      if (BUILD) navigator.serviceWorker?.ready.then(requestOfflineCache);
      return Object.fromEntries(entries);
    }

    download.files = downloadAllFiles();
    return download;
  }

  // The workshop loads this script before its editor, so the first download starts now.
  let earlyDownload = startDownload();
  earlyDownload.files.catch(() => { earlyDownload = null; });

  function downloadFiles(progressBar) {
    const download = earlyDownload ?? startDownload();
    earlyDownload = null;
    download.progressBar = progressBar;
    return download.files;
  }

  // Add a sandboxed iframe that runs the script `scriptName`. That receives `files` and the other end of `port`.
  function openFrame(files, scriptName) {
    const iframe = Object.assign(document.createElement("iframe"), { hidden: true, sandbox: "allow-scripts" });
    iframe.srcdoc = `<meta http-equiv="Content-Security-Policy" content="${CONTENT_SECURITY_POLICY}">` +
      `<script>${new TextDecoder().decode(files[scriptName])}</script>`;
    const { port1, port2 } = new MessageChannel();
    iframe.addEventListener("load", () => iframe.contentWindow.postMessage(files, "*", [port2]), { once: true });
    document.body.appendChild(iframe);
    return { iframe, port: port1 };
  }

  arcade.sandboxFrames = { downloadFiles, openFrame }; // for the tournament, whose iframe runs many workers

  // `sendRequest(text)` resolves to the response text, or rejects with "load_failed", "timeout" or "crashed".
  // Requests run one at a time, in order.
  // `name` is the iframe's. `downloadExtraFiles` resolves to more files for the worker, by name.
  arcade.sandbox = (progressBar, name = "bot", downloadExtraFiles = () => ({})) => {
    let files = null;
    let iframe = null;
    let port = null;
    let rejectPending = null;
    let isClosed = false;
    let lastRequest = Promise.resolve();
    let requestStartMs = Infinity; // of the request in progress

    function stopSandbox() {
      iframe?.remove(); // this terminates its worker, even in an infinite loop
      port?.close();
      rejectPending?.("crashed"); // a promise that never settles would retain the whole screen
      iframe = null;
      port = null;
    }

    function waitForResponse(timeoutMs) {
      let timerId;
      return new Promise((resolve, reject) => {
        rejectPending = reject;
        const countDown = (remainingMs) => {
          if (remainingMs <= 0) reject("timeout");
          else timerId = setTimeout(countDown, TIMEOUT_TICK_MS, remainingMs - TIMEOUT_TICK_MS);
        };
        countDown(timeoutMs);
        // A failure can also arrive between requests. Stopping then lets the next request start a new sandbox.
        port.onmessage = ({ data }) => (typeof data === "string" ? resolve(data) : stopSandbox());
      }).finally(() => clearTimeout(timerId));
    }

    async function startSandbox() {
      files ??= { ...await downloadExtraFiles(), ...await downloadFiles(progressBar) };
      progressBar.removeAttribute("value"); // indeterminate while Pyodide starts
      if (isClosed) throw new Error("The sandbox was closed during its download.");
      ({ iframe, port } = openFrame(files, "frame.js"));
      iframe.name = name;
      await waitForResponse(START_TIMEOUT_MS);
    }

    async function processRequest(request) {
      requestStartMs = performance.now();
      try {
        if (!port) await startSandbox().catch(() => Promise.reject("load_failed"));
        port.postMessage(request);
        return await waitForResponse(RESPONSE_TIMEOUT_MS);
      } catch (reason) {
        stopSandbox();
        throw reason;
      } finally {
        requestStartMs = Infinity;
      }
    }

    return {
      sendRequest(request) {
        lastRequest = lastRequest.catch(() => {}).then(() => processRequest(request));
        return lastRequest;
      },
      // If a request is taking long, return a promise that resolves when the queue has emptied. Otherwise return null.
      getBacklog: () => (performance.now() - requestStartMs > SLOW_REQUEST_MS ? lastRequest.then(() => {}, () => {}) : null),
      close() {
        isClosed = true;
        files = null; // 14 MB, which MicroPython's conservative collector may otherwise retain
        stopSandbox();
      },
    };
  };
}
