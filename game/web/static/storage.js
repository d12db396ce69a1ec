// A synchronous key-value store over localStorage and IndexedDB, for browser/storage.py.
//
// localStorage holds the small values, and is the write-ahead log of the large ones: a write or a tombstone goes
// there first, so it survives an immediate unload, and is removed once its transaction has committed.
// A value in localStorage therefore takes precedence over the database's. See docs/formats.md.
"use strict";

arcade.store = (() => {
  const LARGE_VALUE_LENGTH = 2000;
  const LOAD_TIMEOUT_MS = 3000;
  const RETRY_DELAY_MS = 1000;
  const OBJECT_STORE = "values";
  const PREFIX = arcade.prefix;
  const TOMBSTONE_PREFIX = PREFIX.replace("arcade", "arcade-deleted");
  const USAGE_MARKER_KEY = PREFIX.replace("arcade", "arcade-database");

  const local = arcade.tryCall(window, "localStorage").value;
  const channel = arcade.tryCall(window, "BroadcastChannel", PREFIX).value; // may be denied along with storage
  // The database's contents, and the values that any tab may move there at any moment.
  const cache = new Map();
  // The revision at which each key was last cached. A read that started earlier is stale for that key.
  const cacheRevisions = new Map();
  // This tab's uncommitted writes, as { key, value, localValue, isLogged } by key. A deletion has the value null.
  const pendingWrites = new Map();
  const queuedWrites = new Set();
  // Pending writes that neither localStorage nor the database accepted.
  const unsavedWrites = new Set();
  const staleKeys = new Set();
  let database = null;
  let revision = 0;
  let retryTimer = 0;
  let isLoaded = false;
  let isRefreshing = false;
  let isCompacting = false;
  let hasWriteFailed = false;
  let hasUncompactedValues = true;
  let listeners = { handleChange() {}, handleUnsaved() {} };

  const readLocal = (name) => arcade.tryCall(local, "getItem", name).value ?? null;
  const writeLocal = (name, value) => !arcade.tryCall(local, "setItem", name, value).error;
  const removeLocal = (name) => arcade.tryCall(local, "removeItem", name);
  const listLocalKeys = (prefix) =>
    Object.keys(local ?? {}).filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
  const isReplay = (key) => key.startsWith("replay:");
  const isLarge = (key, value) => value !== null && (isReplay(key) || value.length >= LARGE_VALUE_LENGTH);
  const isMovable = (key, value) => isLarge(key, value) || key.startsWith("record:");
  const belongsInDatabase = (key, value) => isLarge(key, value) || cache.has(key) || pendingWrites.has(key);
  // A large draft or saved game that an earlier release wrote stays in localStorage until that is full:
  // an open tab of that release would take its key for unused, and overwrite it.
  const isPinned = (key) => !isReplay(key) && !pendingWrites.has(key) && isLarge(key, readLocal(PREFIX + key));

  function setCached(key, value) {
    cacheRevisions.set(key, ++revision);
    if (value === null) cache.delete(key);
    else cache.set(key, value);
  }

  // Returns the value of `key` in localStorage, null for a tombstone, or undefined if there is neither.
  function readLog(key) {
    return readLocal(PREFIX + key) ?? (readLocal(TOMBSTONE_PREFIX + key) === null ? undefined : null);
  }

  function cacheLogEntry(key) {
    const value = pendingWrites.has(key) ? undefined : readLog(key);
    if (value === null || (value !== undefined && belongsInDatabase(key, value))) setCached(key, value);
  }

  // Updates the cache for `keys`, or for every key if that is omitted. Returns the keys that were read.
  async function readDatabase(keys) {
    const startRevision = revision;
    (keys ?? [...listLocalKeys(PREFIX), ...listLocalKeys(TOMBSTONE_PREFIX)]).forEach(cacheLogEntry);
    const transaction = database?.transaction(OBJECT_STORE);
    const store = transaction?.store;
    const [storedKeys, values] = !store ? [[], []] : await Promise.all([
      keys ?? store.getAllKeys(),
      keys ? Promise.all(keys.map((key) => store.get(key))) : store.getAll(),
      transaction.done,
    ]);
    const stored = new Map(storedKeys.map((key, index) => [key, values[index]]));
    for (const key of keys ?? [...cache.keys(), ...storedKeys]) {
      if (cacheRevisions.get(key) > startRevision || pendingWrites.has(key)) continue;
      if (stored.get(key) === undefined) cache.delete(key);
      else cache.set(key, stored.get(key));
    }
    return storedKeys;
  }

  // Rereads `keys`, which another tab has changed. Keys that arrive during a read share the next one.
  async function refreshKeys(keys) {
    keys.forEach((key) => staleKeys.add(key));
    if (isRefreshing) return;
    isRefreshing = true;
    while (staleKeys.size) {
      const batch = [...staleKeys];
      staleKeys.clear();
      await readDatabase(batch).catch(console.warn);
      listeners.handleChange();
    }
    isRefreshing = false;
  }

  // Strict durability, because the copy in localStorage is removed after the commit.
  const beginWrite = () => database.transaction(OBJECT_STORE, "readwrite", { durability: "strict" });

  // Commits `writes`, then removes their log entries unless those have changed since.
  async function commitWrites(transaction, writes) {
    const store = idb.unwrap(transaction.store); // no promise for each request: `done` reports any failure
    try {
      for (const { key, value } of writes) {
        if (value === null) store.delete(key);
        else store.put(value, key);
      }
      transaction.commit(); // an automatic commit needs the page to stay alive
    } catch (error) {
      transaction.done.catch(() => {});
      throw error;
    }
    await transaction.done;
    channel?.postMessage(writes.map(({ key }) => key));
    for (const { key, value, localValue } of writes) {
      if (value === null) removeLocal(TOMBSTONE_PREFIX + key);
      else if (readLocal(PREFIX + key) === localValue) removeLocal(PREFIX + key);
    }
    writeLocal(USAGE_MARKER_KEY, "1");
  }

  // Moves the log entries of `keys` to the database. If that fails or is interrupted, they stay where they are.
  async function moveToDatabase(keys) {
    if (!keys.length || !database) return;
    const transaction = beginWrite();
    // The log is read once the transaction holds the lock, so that no later write of another tab is overwritten.
    await Promise.race([transaction.store.getKey(""), transaction.done]);
    const writes = keys
      .filter((key) => !pendingWrites.has(key))
      .map((key) => ({ key, value: readLog(key), localValue: readLocal(PREFIX + key) }))
      .filter(({ value }) => value !== undefined);
    for (const { key, value } of writes) setCached(key, value);
    await commitWrites(transaction, writes);
  }

  // Frees space in a full localStorage for the log.
  async function compactLocalStorage() {
    if (isCompacting || !hasUncompactedValues) return;
    isCompacting = true;
    hasUncompactedValues = false;
    const keys = listLocalKeys(PREFIX).filter((key) => isMovable(key, readLocal(PREFIX + key)));
    await moveToDatabase(keys).catch(console.warn);
    isCompacting = false;
  }

  function setUnsaved(write, isUnsaved) {
    const hadUnsavedWrites = unsavedWrites.size > 0;
    if (isUnsaved) unsavedWrites.add(write);
    else unsavedWrites.delete(write);
    if (hadUnsavedWrites === unsavedWrites.size > 0) return;
    queueMicrotask(() => listeners.handleUnsaved(unsavedWrites.size > 0)); // the caller may be Python
  }

  async function flushWrites() {
    const isCurrent = (write) => pendingWrites.get(write.key) === write;
    const writes = [...queuedWrites].filter(isCurrent);
    queuedWrites.clear();
    if (!writes.length) return;
    let isCommitted = true;
    try {
      await commitWrites(beginWrite(), writes);
    } catch {
      isCommitted = false; // over quota, or no connection
    }
    hasWriteFailed = !isCommitted;
    for (const write of writes.filter(isCurrent)) {
      const isSaved = isCommitted || write.isLogged;
      if (isSaved) pendingWrites.delete(write.key);
      setUnsaved(write, !isSaved);
    }
    if (isCommitted && unsavedWrites.size) retryTimer ||= setTimeout(retryUnsavedWrites, RETRY_DELAY_MS);
  }

  function queueWrite(write) {
    if (!queuedWrites.size) queueMicrotask(flushWrites);
    queuedWrites.add(write);
  }

  function retryUnsavedWrites() {
    retryTimer = 0;
    unsavedWrites.forEach(queueWrite);
  }

  // Queues a write. Returns false if it is not in the log and the database is expected to reject it.
  function writeDatabase(key, value, isLogged) {
    const write = { key, value, isLogged, localValue: readLocal(PREFIX + key) };
    const previous = pendingWrites.get(key);
    pendingWrites.set(key, write);
    const isUnsaved = !isLogged && value !== null && (!database || hasWriteFailed);
    setUnsaved(write, isUnsaved);
    setUnsaved(previous, false);
    setCached(key, value);
    queueWrite(write);
    return !isUnsaved;
  }

  async function connect() {
    try {
      database = await idb.openDB(PREFIX.trim(), 1, {
        upgrade: (created) => created.createObjectStore(OBJECT_STORE),
        blocking: () => database.close(), // another tab is upgrading or deleting the database
        terminated: connect,
      });
      const storedKeys = new Set(await readDatabase());
      isLoaded = true;
      hasWriteFailed = false;
      const keys = listLocalKeys(PREFIX).filter((key) => isReplay(key) || storedKeys.has(key));
      moveToDatabase([...keys, ...listLocalKeys(TOMBSTONE_PREFIX)]).catch(console.warn);
      retryUnsavedWrites();
      listeners.handleChange();
    } catch (error) {
      database = null;
      console.warn(error);
    }
  }

  async function refreshAll() {
    await readDatabase().catch(console.warn);
    listeners.handleChange();
  }

  function handleStorageEvent({ key: name, oldValue, newValue }) {
    if (name === null) return refreshAll();
    if (name?.startsWith(TOMBSTONE_PREFIX) && newValue !== null) {
      setCached(name.slice(TOMBSTONE_PREFIX.length), null);
    } else if (name?.startsWith(PREFIX)) {
      const key = name.slice(PREFIX.length);
      if (newValue !== null) {
        if (belongsInDatabase(key, newValue)) setCached(key, newValue);
      } else if (cache.has(key) || isMovable(key, oldValue)) {
        // Moved or deleted: the database will tell which.
        if (!cache.has(key) && readLog(key) === undefined) setCached(key, oldValue);
        return refreshKeys([key]);
      }
    }
    listeners.handleChange();
  }

  addEventListener("storage", handleStorageEvent);
  addEventListener("pageshow", (event) => event.persisted && refreshAll());
  channel?.addEventListener("message", (event) => refreshKeys(event.data));

  const readValue = (key) =>
    pendingWrites.has(key) ? pendingWrites.get(key).value : readLocal(PREFIX + key) ?? cache.get(key);

  function listSuffixes(prefix) {
    const suffixes = new Set(listLocalKeys(PREFIX + prefix));
    for (const key of cache.keys()) if (key.startsWith(prefix)) suffixes.add(key.slice(prefix.length));
    return [...suffixes];
  }

  // One string crosses to Python far faster than an array.
  const joinLines = (lines) => lines.map((line) => line + "\n").join("");

  return {
    // Resolves when the database has been read, has failed to open, or has timed out.
    loaded: Promise.race([connect(), new Promise((resolve) => setTimeout(resolve, LOAD_TIMEOUT_MS))]),

    subscribe(handleChange, handleUnsaved) {
      listeners = { handleChange, handleUnsaved };
    },

    isBlocked: () => !local && !database,

    // Whether an earlier visit stored values in a database that this one has not been able to read.
    isIncomplete: () => !isLoaded && readLocal(USAGE_MARKER_KEY) !== null,

    get: readValue,

    // Returns false if `value` is only in memory. A commit that fails later is reported to `handleUnsaved`.
    put(key, value) {
      const wasPinned = isPinned(key);
      const isLogged = writeLocal(PREFIX + key, value);
      removeLocal(TOMBSTONE_PREFIX + key);
      if (isLogged) hasUncompactedValues ||= isMovable(key, value);
      else compactLocalStorage();
      if (!isLogged || (belongsInDatabase(key, value) && !wasPinned)) return writeDatabase(key, value, isLogged);
      cacheLogEntry(key);
      return true;
    },

    remove(key) {
      const isInDatabase = belongsInDatabase(key, readLocal(PREFIX + key));
      // The tombstone goes first, so that no other tab falls back to the database's value.
      let isLogged = isInDatabase && writeLocal(TOMBSTONE_PREFIX + key, "");
      removeLocal(PREFIX + key);
      if (!isInDatabase) return;
      isLogged ||= writeLocal(TOMBSTONE_PREFIX + key, "");
      writeDatabase(key, null, isLogged || !database);
    },

    // Returns what follows `prefix` in each key, one a line.
    listKeys: (prefix) => joinLines(listSuffixes(prefix)),

    // Splits each line of `listKeys` at its first space. Returns a line for each distinct first part, followed by
    // its second parts in ascending order, with tabs between.
    listKeyGroups(prefix) {
      const groups = new Map();
      for (const suffix of listSuffixes(prefix)) {
        const [group] = suffix.split(" ", 1);
        if (!groups.has(group)) groups.set(group, []);
        groups.get(group).push(suffix.slice(group.length + 1));
      }
      return joinLines([...groups].map(([group, names]) => [group, ...names.sort()].join("\t")));
    },

    // Returns lines `start` to `stop` of `listKeys`, in descending order of the date in each value, "VERSION DATE …".
    listNewestKeys(prefix, start, stop) {
      const entries = listSuffixes(prefix).map((suffix) => ({
        suffix,
        date: Number(readValue(prefix + suffix)?.split(" ", 2)[1]) || 0,
        id: suffix.slice(suffix.indexOf(" ") + 1),
      }));
      entries.sort((first, second) => second.date - first.date || (first.id < second.id ? 1 : -1));
      return joinLines(entries.slice(start, stop).map(({ suffix }) => suffix));
    },
  };
})();
