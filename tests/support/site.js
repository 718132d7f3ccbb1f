// A plain static server on loopback.
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { brotliCompressSync } from "node:zlib";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

/**
 * Serves each folder under its prefix. `requests` lists every path that was asked for. The file that it `holds` is sent
 * only after `release`.
 */
export async function serve(folders, { compresses = false, holds } = {}) {
  const requests = [];
  const { promise: released, resolve: release } = Promise.withResolvers();
  const compressed = new Map();
  const brotli = (file) =>
    compressed.get(file) ?? compressed.set(file, brotliCompressSync(fs.readFileSync(file))).get(file);
  const server = http.createServer(async (request, response) => {
    const asked = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    requests.push(asked);
    if (path.basename(asked) === holds) await released;
    const prefix = Object.keys(folders).find((it) => asked.startsWith(it));
    const file = prefix && path.join(folders[prefix], asked.slice(prefix.length));
    if (!file || !fs.existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, {
      "Content-Type": TYPES[path.extname(file)] ?? "text/plain",
      "Access-Control-Allow-Origin": "*",
      ...(compresses && { "Content-Encoding": "br" }),
    });
    response.end(compresses ? brotli(file) : fs.readFileSync(file));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  return { origin: `http://127.0.0.1:${server.address().port}`, requests, release, stop };
}
