// What Python can't do: apply the theme before startup, report a failed startup, and catch JavaScript exceptions.
"use strict";

window.arcade = {
  // All of a user's GitHub Pages share one origin, so stored keys start with the site's directory.
  prefix: `arcade ${location.pathname.replace(/[^/]*$/, "")} `,

  hasStarted: false, // set by web/main.py

  // Reads, calls or (if capitalized) constructs `object[name]`, and returns { value } or { error }.
  // Python's `except` can't catch a JavaScript exception, and one that unwinds through the interpreter corrupts it.
  tryCall(object, name, ...args) {
    try {
      const member = object[name];
      if (typeof member !== "function") return { value: member ?? null };
      return { value: (/^[A-Z]/.test(name) ? new member(...args) : member.apply(object, args)) ?? null };
    } catch (error) {
      return { error: String(error) };
    }
  },

  // Reports exceptions from `callback` to `reportCrash`. The window's `error` events would include other scripts'.
  wrapCallback: (callback, reportCrash) => (...args) => {
    try {
      callback(...args);
    } catch (error) {
      console.error(error);
      reportCrash(`The game stopped on an unexpected error. ${error}`);
    }
  },

  // The current time, or that of `event`. It is never an integer, which would be truncated to 32 bits in Python.
  getTimeMs: (event) => Math.floor((event ? event.timeStamp : performance.now()) * 16) / 16 + 1 / 32,

  // Passes a key event's fields as arguments, since each one that Python reads costs a call out of WebAssembly.
  // Autofill sends key events without a code.
  unpackKeyEvent: (callback) => (event) => {
    if (event.code === undefined) return;
    callback(event, event.code, arcade.getTimeMs(event), event.ctrlKey || event.metaKey || event.altKey, event.repeat);
  },

  // The built site's hashed URLs, by module name or by path under static/.
  assetUrls: JSON.parse(document.querySelector("meta[name=bundles]")?.content ?? "{}"),
  pendingDownloads: {}, // promises by URL
  downloadedBundles: {}, // bytes by URL

  // Downloads the bundle of `module`. Concurrent calls share one request.
  downloadBundle(module) {
    const url = arcade.assetUrls[module];
    return arcade.pendingDownloads[url] ??= fetch(url)
      .then((response) => (response.ok ? response.arrayBuffer() : Promise.reject(response.status)))
      .then((bytes) => void (arcade.downloadedBundles[url] = new Uint8Array(bytes)))
      .finally(() => delete arcade.pendingDownloads[url]);
  },

  // Writes the downloaded bundle of `module` to a file, as bytes can't be passed to Python, and returns its path.
  takeBundle(module) {
    const url = arcade.assetUrls[module];
    const bytes = arcade.downloadedBundles[url];
    delete arcade.downloadedBundles[url];
    if (!bytes) return null;
    const path = "/bundle";
    Module.FS.writeFile(path, bytes);
    return path;
  },

  showStartupError(message) {
    document.body.dataset.state = "error";
    document.getElementById("loading")?.remove();
    document.getElementById("message").textContent = message;
  },
};

{
  const STARTUP_TIMEOUT_MS = 30000;
  const VERSION_PREFIX_LENGTH = 2; // of a stored value, such as "1 dark"

  const storage = arcade.tryCall(window, "localStorage").value;
  const theme = arcade.tryCall(storage, "getItem", arcade.prefix + "setting:theme").value;
  document.documentElement.dataset.theme = theme?.slice(VERSION_PREFIX_LENGTH) ?? "system";

  const manifest = document.querySelector("link[rel=manifest]");
  if (manifest && location.pathname.endsWith("/index.html")) manifest.href = "manifest-index.json";

  // Prefetch the bundle of a game that the route names.
  for (const segment of location.hash.split(/\W/, 3)) {
    if (arcade.assetUrls[`game.${segment}.view`]) arcade.downloadBundle(`game.${segment}.view`).catch(() => {});
  }

  const documentParsed = new Promise((resolve) => {
    document.addEventListener("readystatechange", resolve, { once: true });
  });
  const reportStartupError = (message) =>
    documentParsed.then(() => document.getElementById("loading") && arcade.showStartupError(message));
  // Registration is refused where storage is blocked.
  const registerServiceWorker = () => manifest && navigator.serviceWorker?.register("sw.js").catch(() => {});
  // A new service worker has verified every file, so it repairs a start that failed on a damaged cached one.
  let hasNewWorker = false;
  let hasStartFailed = false;
  const retryStart = () => hasNewWorker && hasStartFailed && !arcade.hasStarted && location.reload();
  arcade.tryCall(navigator, "serviceWorker").value?.addEventListener("controllerchange", () => {
    hasNewWorker = true;
    retryStart();
  });
  const handleLoadFailure = () => {
    reportStartupError("The Python runtime or the games’ files could not be loaded. Check your connection, " +
      "allow this page in any content blocker, and reload.");
    hasStartFailed = true;
    registerServiceWorker();
    retryStart();
  };
  const handleGlobalError = (trace) => /pyscript|micropython|assets\//.test(trace) && handleLoadFailure();

  if (location.protocol === "file:") {
    reportStartupError("A browser won’t run Python from a file:// address. In the project’s directory, run " +
      "“python -m game” and open the address that it prints.");
  } else if (!window.WebAssembly) {
    reportStartupError("These games need WebAssembly. Turn it on, or use another browser.");
  } else {
    addEventListener("error", (event) => handleGlobalError(event.target.src ?? event.filename), true);
    addEventListener("unhandledrejection", ({ reason }) => handleGlobalError(`${reason} ${reason?.stack}`));
    const startupTimer = setTimeout(handleLoadFailure, STARTUP_TIMEOUT_MS);
    addEventListener("mpy:done", () => {
      clearTimeout(startupTimer);
      if (!arcade.hasStarted) handleLoadFailure();
      registerServiceWorker();
    }, true);
  }
}
