// The script of the sandbox's iframe. It starts the worker and relays messages between it and the page.
// The worker is untrusted: for each request it may send one string of limited length, or it is terminated.
"use strict";

const MAX_RESPONSE_LENGTH = 250_000; // characters
const WORKER_SCRIPT_NAMES = ["pyodide.asm.js", "pyodide.js", "pyodide_loader.js", "sandbox_worker.js"];
const INVALID_CHARACTER_PATTERN = /[\0\p{Surrogate}]/gu; // these can't be passed to MicroPython

onmessage = ({ data: files, ports: [pagePort], source }) => {
  if (source !== parent) return;
  const scripts = WORKER_SCRIPT_NAMES.flatMap((name) => [files[name], "\n;"]);
  const worker = new Worker(URL.createObjectURL(new Blob(scripts, { type: "text/javascript" })));
  let isRequestPending = false;

  function sendRequest(request) {
    isRequestPending = true;
    worker.postMessage(request);
  }

  // A null response tells the page that the sandbox has failed.
  function terminateWorker() {
    worker.onmessage = null;
    worker.terminate();
    pagePort.onmessage = () => pagePort.postMessage(null);
    pagePort.postMessage(null);
  }

  worker.onerror = (event) => {
    event.preventDefault();
    terminateWorker();
  };
  worker.onmessage = ({ data: response }) => {
    if (!isRequestPending || typeof response !== "string" || response.length > MAX_RESPONSE_LENGTH) {
      terminateWorker();
      return;
    }
    isRequestPending = false;
    pagePort.postMessage(response.replace(INVALID_CHARACTER_PATTERN, "\ufffd"));
  };
  pagePort.onmessage = ({ data: request }) => sendRequest(request);
  sendRequest(files);
};
