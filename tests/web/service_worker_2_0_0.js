// Keeps one whole build of the site, so that it works offline. The build fills in BUILD.
//
// The page names every other file by its hash. So builds can't mix, and this worker can replace an
// older one at once. The build before is kept too, for the screens that an open page has yet to fetch.
const BUILD = { version: "", files: [], workshop: [] };

const FOLDER = self.registration.scope;
const PAGE = FOLDER + "index.html"; // some hosts have it at no other address
const FAMILY = `one-night-arcade ${FOLDER} `; // no address holds a space, so a nested site's caches never match
const CACHE = FAMILY + BUILD.version;
const PATIENCE = 2000; // ms to wait for the network before starting the stored build

const family = async () => (await caches.keys()).filter((name) => name.startsWith(FAMILY));
const stored = (address, cacheName) => caches.match(address, { cacheName, ignoreVary: true });

async function fromAnyBuild(address) {
  const found = await Promise.all((await family()).reverse().map((name) => stored(address, name)));
  return found.find(Boolean);
}

// Some hosts answer for a missing file with a page.
async function fetchFile(address, cache) {
  const file = await fetch(address, { cache });
  if (!file.ok || file.headers.get("Content-Type")?.includes("html")) throw new Error(`${address} is missing.`);
  return file;
}

const isHashed = (name) => /^(assets|workshop)\//.test(name);

async function keep(address, cache = "no-cache") {
  const known = isHashed(address.slice(FOLDER.length)) && await fromAnyBuild(address);
  await (await caches.open(CACHE)).put(address, known || await fetchFile(address, cache));
}

// The workshop is large, so it is kept only for those who have used it. The browser has just fetched its files.
async function keepWorkshop() {
  const cache = await caches.open(CACHE);
  await Promise.allSettled(BUILD.workshop.map((name) => FOLDER + name)
    .map(async (address) => await cache.match(address, { ignoreVary: true }) || keep(address, "force-cache")));
}

async function hasUsedWorkshop() {
  const kept = await Promise.all((await family()).map(async (name) => (await caches.open(name)).keys()));
  return kept.flat().some(({ url }) => url.startsWith(FOLDER + "workshop/"));
}

// Stores the page last, so that a stored page always has its files.
async function store() {
  const page = await fetch(PAGE, { cache: "no-cache" });
  const text = await page.text();
  if (!page.ok || !text.includes(BUILD.version)) {
    throw new Error("The host's page is from another build."); // the browser tries again at the next visit
  }
  await Promise.all(BUILD.files.map((name) => keep(FOLDER + name)));
  if (await hasUsedWorkshop()) await keepWorkshop();
  await (await caches.open(CACHE)).put(PAGE, new Response(text, { headers: { "Content-Type": "text/html" } }));
}

async function forgetOldBuilds() {
  const others = (await family()).filter((name) => name !== CACHE);
  await Promise.all(others.slice(0, -1).map((name) => caches.delete(name)));
}

// The host's page, once every file that it names is at hand. `python -m game` may show an error instead.
async function workingPage(answer) {
  const page = await answer;
  if (page.headers.has("X-Arcade-Source") || page.type === "opaqueredirect") return page;
  const text = await page.clone().text();
  if (!page.ok || !text.includes("</html>")) throw new Error("The host has no whole page.");
  const names = new Set(text.includes('name="build"') ? text.match(/assets\/[\w.-]+/g) : []);
  await Promise.all([...names].map((name) => keep(FOLDER + name)));
  return page;
}

async function newestPage(event) {
  const answer = fetch(event.request, { cache: "no-cache" });
  const spare = await stored(PAGE, CACHE);
  if (!spare) {
    event.waitUntil(store().catch(() => {})); // another site on this origin has cleared every cache
    return answer;
  }
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE, spare));
  return Promise.race([workingPage(answer).catch(() => spare), late]);
}

self.addEventListener("install", (event) => event.waitUntil(store().then(() => self.skipWaiting())));

self.addEventListener("activate", (event) => event.waitUntil(forgetOldBuilds().then(() => self.clients.claim())));

self.addEventListener("message", (event) => event.data === "keep the workshop" && event.waitUntil(keepWorkshop()));

// Other addresses are left alone: they may belong to a site in a folder below this one.
self.addEventListener("fetch", (event) => {
  const { request } = event;
  const address = request.url.split(/[?#]/)[0];
  const name = address.slice(FOLDER.length);
  if (request.method !== "GET" || !address.startsWith(FOLDER)) return;
  if (address === FOLDER || address === PAGE) {
    event.respondWith(newestPage(event));
  } else if (isHashed(name) || BUILD.files.includes(name)) {
    event.respondWith(fromAnyBuild(address).then((file) => file || fetch(request)));
  }
});
