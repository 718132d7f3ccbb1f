// A proxy on loopback that is a slow link. Chromium's own throttle gives one download only four fifths of its speed.
import http from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const PIECE_BYTES = 8192;

/** Each answer starts `latency` ms after its request, and all share `downloadThroughput` bytes a second. */
export async function slowLinkTo(site, { latency, downloadThroughput }) {
  let freeAt = 0;

  /** Gives the time at which a piece has arrived, if it is ready at `readyAt`. */
  function reserve(piece, readyAt) {
    freeAt = Math.max(freeAt, readyAt) + (piece.length / downloadThroughput) * 1000;
    return freeAt;
  }

  const server = http.createServer(async (request, response) => {
    const delay = sleep(latency);
    const answer = await new Promise((resolve) => http.get(site.origin + request.url, resolve));
    const body = await buffer(answer);
    await delay;
    response.writeHead(answer.statusCode, answer.headers);
    // Counting from the planned times keeps a late timer from slowing the link.
    let time = performance.now();
    for (let at = 0; at < body.length && !response.destroyed; at += PIECE_BYTES) {
      const piece = body.subarray(at, at + PIECE_BYTES);
      time = reserve(piece, time);
      await sleep(Math.max(1, Math.ceil(time - performance.now())));
      response.write(piece);
    }
    response.end();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  return { origin: `http://127.0.0.1:${server.address().port}`, stop };
}
