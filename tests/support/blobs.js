// As much of Blob Storage as Terraform's azurerm backend uses.
import { randomUUID } from "node:crypto";

export class Blobs {
  /** Each blob's text, metadata and lease, by its account, container and name. */
  stored = new Map();
  isReadOnly = false;

  answer({ method, url, headers }, text, response) {
    const { hostname, pathname, searchParams } = new URL(url, `https://${headers.host}`);
    const [key, part] = [hostname.split(".")[0] + pathname, searchParams.get("comp")];
    const blob = this.stored.get(key);
    const reply = (status, sent = {}, body = "") => response.writeHead(status, sent).end(body);
    const metadata = Object.fromEntries(Object.entries(headers).filter(([name]) => name.startsWith("x-ms-meta-")));

    if (!headers.authorization?.startsWith("Bearer ")) return reply(403);
    if (part === "list") return reply(200, { "Content-Type": "application/xml" }, "<EnumerationResults/>");
    if (method === "PUT" && this.isReadOnly) return reply(403);
    if (method === "PUT" && !part) {
      this.stored.set(key, { ...blob, text, metadata });
      return reply(201);
    }
    if (!blob) return reply(404);
    if (part === "metadata" && method === "PUT") {
      blob.metadata = metadata;
      return reply(200);
    }
    if (part === "lease") {
      const isAcquiring = headers["x-ms-lease-action"] === "acquire";
      blob.lease = isAcquiring ? (headers["x-ms-proposed-lease-id"] ?? randomUUID()) : undefined;
      return isAcquiring ? reply(201, { "x-ms-lease-id": blob.lease }) : reply(200);
    }
    const status = { "x-ms-lease-status": blob.lease ? "locked" : "unlocked", ...blob.metadata };
    return reply(200, status, method === "GET" ? blob.text : "");
  }
}
