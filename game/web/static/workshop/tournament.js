// The page's side of the tournament: its connection to tournament_frame.js, and the files that are chosen or dropped.
// It needs sandbox.js. browser/tournament_transport.py wraps it.
"use strict";
{
  const IGNORED_NAME_PATTERN = /^(\.|__pycache__$|__MACOSX$|node_modules$|venv$)/;

  const readFile = (entry) => new Promise((resolve, reject) => entry.file(resolve, reject));
  const readEntries = (reader) => new Promise((resolve, reject) => reader.readEntries(resolve, reject));

  // Append the files under the FileSystemEntry `entry` to `uploads`, until it has more than `maxCount`.
  async function collectEntry(entry, uploads, maxCount) {
    if (IGNORED_NAME_PATTERN.test(entry.name) || uploads.length > maxCount) return;
    if (entry.isFile) {
      uploads.push({ path: entry.fullPath.slice(1), file: await readFile(entry) });
      return;
    }
    const reader = entry.createReader();
    for (let children = await readEntries(reader); children.length > 0; children = await readEntries(reader)) {
      for (const child of children) await collectEntry(child, uploads, maxCount);
    }
  }

  // An upload list has `manifest`, the JSON of each file's path and size, and `read(indexes)`, which resolves to the
  // contents of those files. The contents never pass through MicroPython.
  const createUploadList = (uploads) => ({
    manifest: JSON.stringify(uploads.map(({ path, file }) => [path, file.size])),
    read: (indexes) => Promise.all(indexes.map((index) => uploads[index].file.arrayBuffer())),
  });

  const listFiles = (files) => [...files]
    .map((file) => ({ path: file.webkitRelativePath || file.name, file }))
    .filter(({ path }) => !path.split("/").some((name) => IGNORED_NAME_PATTERN.test(name)));

  async function listDroppedFiles(dataTransfer, maxCount) {
    const entries = [...dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    if (entries.length === 0) return listFiles(dataTransfer.files); // these are not on a file system
    const uploads = [];
    for (const entry of entries) await collectEntry(entry, uploads, maxCount);
    return uploads;
  }

  // `sendRequest(text, uploads)` resolves to the response text, or rejects with "load_failed" or "crashed".
  // Requests run one at a time, in order. The first, and the first after a failure, starts the iframe.
  function connect(progressBar) {
    let files = null;
    let frame = null;
    let rejectPending = null;
    let isClosed = false;
    let lastRequest = Promise.resolve();

    function stopFrame() {
      frame?.iframe.remove(); // this terminates its workers
      frame?.port.close();
      frame = null;
      rejectPending?.("crashed");
    }

    async function processRequest(request, uploads) {
      files ??= await arcade.sandboxFrames.downloadFiles(progressBar).catch(() => Promise.reject("load_failed"));
      progressBar.removeAttribute("value"); // indeterminate while Pyodide starts
      return new Promise((resolve, reject) => {
        rejectPending = reject;
        if (isClosed) return stopFrame();
        frame ??= arcade.sandboxFrames.openFrame(files, "tournament_frame.js");
        frame.port.onmessage = ({ data }) => (data === null ? stopFrame() : resolve(data));
        frame.port.postMessage({ request, uploads });
      });
    }

    return {
      sendRequest(request, uploads) {
        lastRequest = lastRequest.catch(() => {}).then(() => processRequest(request, uploads ?? []));
        return lastRequest;
      },
      close() {
        isClosed = true;
        files = null;
        stopFrame();
      },
    };
  }

  // Call `onDrop(promise of an upload list)` when files are dropped on `element`, which has `data-dragging` meanwhile.
  // Return a function that releases `onDrop`.
  function watchDrops(element, maxCount, onDrop) {
    element.ondragover = (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      element.toggleAttribute("data-dragging", true);
    };
    element.ondragleave = () => element.removeAttribute("data-dragging");
    element.ondrop = (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      element.removeAttribute("data-dragging");
      onDrop(listDroppedFiles(event.dataTransfer, maxCount).then(createUploadList));
    };
    return () => { onDrop = () => {}; };
  }

  arcade.tournament = { connect, watchDrops, listInputFiles: async (input) => createUploadList(listFiles(input.files)) };
}
