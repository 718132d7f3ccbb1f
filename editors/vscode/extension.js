// Starts the language server that comes with the extension, and offers the designer.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { openDesigner } from "./designer.js";

// By pattern, because VS Code knows neither Terraform nor Bicep without a further extension.
const FILES = "**/*.{tf,tfvars,bicep,bicepparam,yaml,yml,json}";

function settings() {
  const all = vscode.workspace.getConfiguration("stowplan");
  return { policy: all.get("policy", ""), target: all.get("target", "") };
}

/** @param {vscode.ExtensionContext} context */
export async function activate(context) {
  const command = context.asAbsolutePath(process.platform === "win32" ? "bin/stowplan.exe" : "bin/stowplan");
  const watcher = vscode.workspace.createFileSystemWatcher(FILES);
  const client = new LanguageClient(
    "stowplan",
    "Stowplan",
    { command, args: ["lsp"] },
    {
      documentSelector: [
        { scheme: "file", pattern: FILES },
        { scheme: "untitled", language: "yaml" },
      ],
      initializationOptions: settings,
      synchronize: { fileEvents: watcher },
    },
  );
  context.subscriptions.push(
    watcher,
    client,
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("stowplan") && client.restart()),
    vscode.commands.registerCommand("stowplan.design", async (/** @type {vscode.Uri | undefined} */ uri) => {
      const document = uri ? await vscode.workspace.openTextDocument(uri) : vscode.window.activeTextEditor?.document;
      if (document) await openDesigner(document, { home: context.extensionUri, command, ...settings() });
    }),
  );
  await client.start();
}
