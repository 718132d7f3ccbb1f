// The least that talks to `stowplan lsp`, for what no editor would send, and for timing.
import { spawn } from "node:child_process";
import { EventEmitter, on } from "node:events";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { binaries } from "./tools.js";

export async function startServer(workspace, { command = path.join(binaries, "stowplan"), ...settings } = {}) {
  const server = spawn(command, ["lsp"], { stdio: ["pipe", "pipe", "inherit"] });
  const incoming = new EventEmitter();
  const received = [];
  let pending = Buffer.alloc(0);
  server.stdout.on("data", (chunk) => {
    pending = Buffer.concat([pending, chunk]);
    for (;;) {
      const [header, length] = pending.toString("latin1", 0, 40).match(/^Content-Length: (\d+)\r\n\r\n/) ?? [];
      const end = header?.length + Number(length);
      if (!header || pending.length < end) return;
      received.push(JSON.parse(pending.subarray(header.length, end)));
      pending = pending.subarray(end);
      incoming.emit("message", received.at(-1));
    }
  });

  async function next(isIt) {
    for await (const [message] of on(incoming, "message", { signal: AbortSignal.timeout(30_000) })) {
      if (isIt(message)) return message;
    }
  }
  const sendText = (text, length = Buffer.byteLength(text)) =>
    server.stdin.write(`Content-Length: ${length}\r\n\r\n${text}`);
  const notify = (method, params) => sendText(JSON.stringify({ jsonrpc: "2.0", method, params }));
  const uri = (name) => pathToFileURL(path.join(workspace, name)).href;
  let lastId = 0;
  function request(method, params) {
    const id = ++lastId;
    sendText(JSON.stringify({ jsonrpc: "2.0", id, method, params }));
    return next((message) => message.id === id);
  }

  await request("initialize", { rootUri: uri(""), capabilities: {}, initializationOptions: settings });
  notify("initialized", {});
  return {
    received,
    next,
    request,
    sendText,
    uri,
    open: (name, text) =>
      notify("textDocument/didOpen", { textDocument: { uri: uri(name), languageId: "", version: 1, text } }),
    type: (name, text) =>
      notify("textDocument/didChange", { textDocument: { uri: uri(name), version: 2 }, contentChanges: [{ text }] }),
    findings: async (name) => (await next((message) => message.params?.uri === uri(name))).params.diagnostics,
    stop: () => server.kill(),
  };
}
