// The script of the tournament's iframe. It runs one worker for the referee and one for each live entrant (a host),
// carries out the referee's commands, and enforces the timeouts. tournament/server.py describes the messages.
// A host is untrusted: for each request it may send one string of limited length, or it is terminated.
"use strict";

const WORKER_SCRIPT_NAMES = ["pyodide.asm.js", "pyodide.js", "pyodide_loader.js", "tournament_worker.js"];
const WASM_FILE_NAME = "pyodide.asm.wasm";
const MAX_RESPONSE_LENGTH = 10_000_000; // characters; the referee applies the protocol's own limit
const START_TIMEOUT_MS = 120_000;
const TIMEOUT_TICK_MS = 500; // timeouts count ticks, so a suspended computer uses up only one
const MAX_EVENT_DELAY_MS = 50; // events wait this long for slower hosts, since a larger batch takes fewer messages
// With more hosts running than cores, a slow rival could cause a timeout.
const MAX_RUNNING_COUNT = Math.max(2, navigator.hardwareConcurrency ?? 0);
const CRASH_DESCRIPTION = "crashed or ran out of memory";

// The workers of the entrants. `onEvent(event)` receives each response, timeout and crash.
class HostPool {
  constructor(workerUrl, startMessage, onEvent) {
    this.workerUrl = workerUrl;
    this.startMessage = startMessage;
    this.onEvent = onEvent;
    this.hosts = new Map(); // by id
    this.queue = []; // the commands that wait for a core, or for their host to start
    this.runningCount = 0;
  }

  isIdle() {
    return this.runningCount === 0;
  }

  execute(commands) {
    for (const command of commands) {
      if (command.type === "stop") this.stopHost(command.host);
      else this.queue.push(command);
    }
    this.runQueue();
  }

  runQueue() {
    while (this.runningCount < MAX_RUNNING_COUNT) {
      const index = this.queue.findIndex((command) => !this.hosts.get(command.host)?.command);
      if (index < 0) return;
      const [command] = this.queue.splice(index, 1);
      if (command.type === "start") this.startHost(command);
      else if (this.hosts.has(command.host)) this.postCommand(command, command.text, command.timeout_ms);
    }
  }

  startHost(command) {
    const id = command.host;
    const worker = new Worker(this.workerUrl);
    this.hosts.set(id, { worker, command: null, timerId: 0 });
    worker.onmessage = ({ data }) => this.handleResponse(id, data);
    worker.onerror = (event) => {
      event.preventDefault();
      this.failHost(id, "crash");
    };
    this.postCommand(command, { ...this.startMessage, entrant: command }, START_TIMEOUT_MS);
  }

  postCommand(command, message, timeoutMs) {
    const host = this.hosts.get(command.host);
    host.command = command;
    const countDown = (remainingMs) => {
      const tickMs = Math.min(remainingMs, TIMEOUT_TICK_MS);
      host.timerId = setTimeout(() => {
        if (remainingMs > tickMs) countDown(remainingMs - tickMs);
        else this.failHost(command.host, "timeout");
      }, tickMs);
    };
    countDown(timeoutMs);
    this.runningCount += 1;
    host.worker.postMessage(message);
  }

  finishCommand(host) {
    if (!host.command) return;
    clearTimeout(host.timerId);
    host.command = null;
    this.runningCount -= 1;
  }

  handleResponse(id, text) {
    const host = this.hosts.get(id);
    const { command } = host;
    if (!command || typeof text !== "string" || text.length > MAX_RESPONSE_LENGTH) {
      this.failHost(id, "crash");
      return;
    }
    this.finishCommand(host);
    this.runQueue();
    this.onEvent({ type: command.type === "start" ? "started" : "response", host: id, text });
  }

  failHost(id, type) {
    this.stopHost(id);
    this.runQueue();
    this.onEvent({ type, host: id, text: CRASH_DESCRIPTION });
  }

  stopHost(id) {
    this.queue = this.queue.filter((command) => command.host !== id);
    const host = this.hosts.get(id);
    if (!host) return;
    this.hosts.delete(id);
    this.finishCommand(host);
    host.worker.onmessage = null;
    host.worker.onerror = (event) => event.preventDefault();
    host.worker.terminate();
  }
}

// Send `message` to the referee's `worker`, and return its reply. Reject if it has crashed.
function callReferee(worker, message) {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => (data === null ? reject(new Error("The referee crashed.")) : resolve(data));
    worker.onerror = reject;
    worker.postMessage(message);
  });
}

// Start the referee, and then pass it the page's requests and the hosts' events, one message at a time.
async function runReferee({ [WASM_FILE_NAME]: wasmBytes, ...allFiles }, pagePort) {
  const scripts = WORKER_SCRIPT_NAMES.flatMap((name) => [allFiles[name], "\n;"]);
  const workerUrl = URL.createObjectURL(new Blob(scripts, { type: "text/javascript" }));
  const files = Object.fromEntries(Object.entries(allFiles).filter(([name]) => !name.endsWith(".js")));
  files[WASM_FILE_NAME] = new ArrayBuffer(0); // all workers share `wasmModule` instead
  const wasmModule = await WebAssembly.compile(wasmBytes);
  const referee = new Worker(workerUrl);
  const snapshot = await callReferee(referee, { files, wasmModule });

  const requests = [];
  const events = [];
  let hasWork = false;
  let eventDeadlineMs = 0;
  let wake = () => {};
  const pool = new HostPool(workerUrl, { files, wasmModule, snapshot }, (event) => {
    if (events.length === 0) eventDeadlineMs = performance.now() + MAX_EVENT_DELAY_MS;
    events.push(event);
    wake();
  });
  pagePort.onmessage = ({ data }) => {
    requests.push(data);
    wake();
  };

  for (;;) {
    const remainingDelayMs = pool.isIdle() ? 0 : eventDeadlineMs - performance.now();
    if (requests.length > 0) {
      pagePort.postMessage(await callReferee(referee, requests.shift()));
      hasWork = true;
    } else if (hasWork || (events.length > 0 && remainingDelayMs <= 0)) {
      const reply = JSON.parse(await callReferee(referee, { events: JSON.stringify(events.splice(0)) }));
      hasWork = reply.has_work;
      pool.execute(reply.commands);
    } else {
      let timerId;
      await new Promise((resolve) => {
        wake = resolve;
        if (events.length > 0) timerId = setTimeout(resolve, remainingDelayMs);
      });
      clearTimeout(timerId);
    }
  }
}

onmessage = ({ data: files, ports: [pagePort], source }) => {
  if (source === parent) runReferee(files, pagePort).catch(() => pagePort.postMessage(null));
};
