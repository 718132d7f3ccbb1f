// Keeps one whole release for use offline. `finish-build.sh` puts RELEASE and FILES above this.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
// Several copies of the site may share an origin.
const PREFIX = `stowplan ${worker.registration.scope} `;
const CACHE = PREFIX + RELEASE;

worker.addEventListener("install", (event) => {
  const requests = FILES.map((file) => new Request(file, { cache: "no-cache" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)));
  worker.skipWaiting();
});

async function takeOver() {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));

/** @param {Request} request */
async function answer(request) {
  const address = new URL(request.url);
  address.pathname = address.pathname.replace(/\/$/, "/index.html");
  const cached = await caches.match(address, { cacheName: CACHE, ignoreSearch: true });
  // A server may have redirected index.html, and a browser refuses a redirected answer for a page.
  return cached?.redirected ? new Response(cached.body, cached) : (cached ?? fetch(request));
}

worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
});
