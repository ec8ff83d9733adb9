// The service worker. The builder puts `self.site`, a version and each file's hash, above this.
//
// A version serves only once all of its files are cached and checked. It never skips waiting, so
// it takes over only when every page of the last one has closed.

/** @type {any} */
const service = self;
const SITE = service.site;
const BASE = service.registration.scope;
const NAME = `cheney ${SITE.version} ${BASE}`;
const INDEX = `${BASE}index.html`;

const integrityOf = (hex) =>
  `sha256-${btoa(String.fromCharCode(...hex.match(/../g).map((pair) => parseInt(pair, 16))))}`;

/** The browser's own copy saves a download. A host goes on vouching for one that came damaged. */
function fetchChecked(url, hash) {
  const attempt = (cache) => fetch(url, { integrity: integrityOf(hash), cache });
  return attempt("no-cache").catch(() => attempt("reload"));
}

async function install() {
  const cache = await caches.open(NAME);
  try {
    for (const [path, hash] of Object.entries(SITE.hashes)) {
      const url = BASE + path;
      if (await cache.match(url)) continue;
      // A folder is named by its contents, so an earlier version's copy of a file in one will do.
      const earlier = path.includes("/") && (await caches.match(url));
      const answer = earlier || (await fetchChecked(url, hash));
      // Some hosts redirect index.html to its folder, and a redirected answer cannot open a page.
      await cache.put(url, answer.redirected ? new Response(answer.body, answer) : answer);
    }
  } catch (error) {
    if (service.registration.active) await caches.delete(NAME);
    throw error;
  }
}

async function activate() {
  const isEarlier = (name) =>
    name !== NAME && name.startsWith("cheney ") && name.endsWith(` ${BASE}`);
  await Promise.all((await caches.keys()).filter(isEarlier).map((name) => caches.delete(name)));
  await service.clients.claim();
}

async function respond(request) {
  const url = request.url.split(/[?#]/)[0];
  const cache = await caches.open(NAME);
  return (await cache.match(url === BASE ? INDEX : url, { ignoreVary: true })) ?? fetch(request);
}

service.addEventListener("install", (event) => event.waitUntil(install()));
service.addEventListener("activate", (event) => event.waitUntil(activate()));
service.addEventListener("fetch", (event) => event.respondWith(respond(event.request)));
