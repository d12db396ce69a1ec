// The service worker: caches one complete build of the site for offline use. The site builder fills in BUILD.
//
// index.html names every other file by its hash, so builds can't mix and this worker can replace an older one
// immediately. The previous build stays cached, for the bundles that an open page has not yet requested.
// A host can serve a partly uploaded file, so each is verified against its hash when cached and when read.
const BUILD = { version: "", files: [], workshop: [], hashes: {} };

const SCOPE_URL = self.registration.scope;
const INDEX_URL = SCOPE_URL + "index.html"; // some hosts serve no directory index
const CACHE_PREFIX = `one-night-arcade ${SCOPE_URL} `; // no URL contains a space, so a nested site's caches never match
const CACHE_NAME = CACHE_PREFIX + BUILD.version;
const NETWORK_TIMEOUT_MS = 2000; // after this, a navigation gets the cached build
const CACHE_WORKSHOP_MESSAGE = "keep the workshop"; // pages of earlier builds send it too

const listCacheNames = async () => (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX));
const matchCache = (url, cacheName) => caches.match(url, { cacheName, ignoreVary: true });

const isHashed = (name) => /^(assets|workshop)\//.test(name);
const isCompletePage = (html) => html.includes("</html>"); // not hashed, because some hosts add markup

// `expectedHash` is a prefix of the SHA-256 in hexadecimal. This consumes a clone of `response`.
async function matchesHash(response, expectedHash) {
  const digest = await crypto.subtle.digest("SHA-256", await response.clone().arrayBuffer());
  const hash = [...new Uint8Array(digest)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  return hash.startsWith(expectedHash);
}

// Returns the newest intact copy in any build's cache, and deletes the damaged copies that it finds.
async function findCachedFile(name, expectedHash) {
  for (const cacheName of (await listCacheNames()).reverse()) {
    const response = await matchCache(SCOPE_URL + name, cacheName);
    if (!response) continue;
    if (!expectedHash || await matchesHash(response, expectedHash).catch(() => false)) return response;
    await (await caches.open(cacheName)).delete(SCOPE_URL + name, { ignoreVary: true });
  }
}

// The HTTP cache can hold a damaged copy too. The "reload" mode bypasses and replaces it.
async function downloadFile(name, expectedHash) {
  for (const cache of ["force-cache", "reload"]) {
    const response = await fetch(SCOPE_URL + name, { cache });
    if (response.ok && await matchesHash(response, expectedHash)) return response;
  }
  throw new Error(`${name} is missing or does not match hash ${expectedHash}.`);
}

const putFile = async (name, response) => (await caches.open(CACHE_NAME)).put(SCOPE_URL + name, response);

async function cacheFile(name, expectedHash) {
  if (!expectedHash) throw new Error(`${name} is not part of the build.`);
  const cachedResponse = await matchCache(SCOPE_URL + name, CACHE_NAME);
  if (cachedResponse && await matchesHash(cachedResponse, expectedHash).catch(() => false)) return;
  await putFile(name, await findCachedFile(name, expectedHash) ?? await downloadFile(name, expectedHash));
}

// Streams the body, so that the page can show progress. A hash mismatch fails the stream at its end.
async function streamFile(name, expectedHash) {
  const response = await fetch(SCOPE_URL + name, { cache: "reload" });
  if (!response.ok) return response;
  const copy = response.clone();
  async function flush() {
    if (!await matchesHash(copy, expectedHash)) throw new Error(`${name} does not match hash ${expectedHash}.`);
    await putFile(name, copy).catch(() => {}); // full storage must not fail the download
  }
  return new Response(response.body.pipeThrough(new TransformStream({ flush })), response);
}

// A page of another build can request a file whose hash this worker doesn't have. It is never stored here.
async function serveFile(name, request) {
  const expectedHash = BUILD.hashes[name];
  return await findCachedFile(name, expectedHash) ?? (expectedHash ? streamFile(name, expectedHash) : fetch(request));
}

// The workshop is large, so it is cached only once it has been used.
const cacheWorkshop = () => Promise.allSettled(BUILD.workshop.map((name) => cacheFile(name, BUILD.hashes[name])));

async function hasUsedWorkshop() {
  const requestLists = await Promise.all((await listCacheNames()).map(async (name) => (await caches.open(name)).keys()));
  return requestLists.flat().some(({ url }) => url.startsWith(SCOPE_URL + "workshop/"));
}

// Caches index.html last, so that a cached page always has its files.
async function cacheBuild() {
  const page = await fetch(INDEX_URL, { cache: "no-cache" });
  const text = await page.text();
  if (!page.ok || !text.includes(BUILD.version) || !isCompletePage(text)) {
    throw new Error(`index.html is incomplete or not of build ${BUILD.version}.`); // retried at the next visit
  }
  await Promise.all(BUILD.files.map((name) => cacheFile(name, BUILD.hashes[name])));
  if (await hasUsedWorkshop()) await cacheWorkshop();
  await (await caches.open(CACHE_NAME)).put(INDEX_URL, new Response(text, { headers: { "Content-Type": "text/html" } }));
}

async function deleteOldCaches() {
  const oldCacheNames = (await listCacheNames()).filter((name) => name !== CACHE_NAME);
  await Promise.all(oldCacheNames.slice(0, -1).map((name) => caches.delete(name)));
}

// The hashes for the page of build `version`. Those of another build are in the host's copy of this script.
async function getHashes(version) {
  if (version === BUILD.version) return BUILD.hashes;
  const script = await (await fetch(self.location.href, { cache: "no-cache" })).text();
  const build = JSON.parse(script.match(/^const BUILD = (.*);$/m)[1]);
  if (build.version !== version) throw new Error(`The host's worker is of build ${build.version}, not ${version}.`);
  return build.hashes;
}

// Returns the host's page once every file that it names is cached. An error page of `python -m game` passes through.
async function verifyPage(responsePromise) {
  const page = await responsePromise;
  if (page.headers.has("X-Arcade-Source") || page.type === "opaqueredirect") return page;
  const text = await page.clone().text();
  if (!page.ok || !isCompletePage(text)) throw new Error(`The page is incomplete or has HTTP status ${page.status}.`);
  const version = text.match(/name="build" content="(\w+)"/)?.[1];
  if (!version) return page;
  const hashes = await getHashes(version);
  await Promise.all([...new Set(text.match(/assets\/[\w.-]+/g))].map((name) => cacheFile(name, hashes[name])));
  return page;
}

// Returns the host's page or, if that fails or takes more than NETWORK_TIMEOUT_MS, the cached one.
async function servePage(event) {
  const responsePromise = fetch(event.request, { cache: "no-cache" });
  const cachedPage = await matchCache(INDEX_URL, CACHE_NAME);
  if (!cachedPage || !isCompletePage(await cachedPage.clone().text())) {
    event.waitUntil(cacheBuild().catch(() => {})); // it is damaged, or another site on this origin cleared the caches
    return responsePromise;
  }
  const timeoutFallback = new Promise((resolve) => setTimeout(resolve, NETWORK_TIMEOUT_MS, cachedPage));
  return Promise.race([verifyPage(responsePromise).catch(() => cachedPage), timeoutFallback]);
}

self.addEventListener("install", (event) => event.waitUntil(cacheBuild().then(() => self.skipWaiting())));

self.addEventListener("activate", (event) => event.waitUntil(deleteOldCaches().then(() => self.clients.claim())));

self.addEventListener("message", (event) => {
  if (event.data === CACHE_WORKSHOP_MESSAGE) event.waitUntil(cacheWorkshop());
});

// Other URLs are not intercepted: they may belong to a site in a subdirectory.
self.addEventListener("fetch", (event) => {
  const { request } = event;
  const url = request.url.split(/[?#]/)[0];
  const name = url.slice(SCOPE_URL.length);
  if (request.method !== "GET" || !url.startsWith(SCOPE_URL)) return;
  if (url === SCOPE_URL || url === INDEX_URL) {
    event.respondWith(servePage(event));
  } else if (isHashed(name) || BUILD.files.includes(name)) {
    event.respondWith(serveFile(name, request));
  }
});
