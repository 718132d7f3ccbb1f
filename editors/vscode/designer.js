// Shows a definition in the designer, and keeps the two in step. The text is the only thing that is saved.

import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import path from "node:path";
import * as vscode from "vscode";

/**
 * @typedef {{ home: vscode.Uri, command: string, policy: string, target: string }} Setup
 * @typedef {{ type: "ready" } | { type: "edit", before: string, text: string } | { type: "export", target: string }} Message
 */

/** @param {vscode.TextDocument} document */
const textOf = (document) => document.getText().replaceAll("\r\n", "\n");

/**
 * @param {vscode.TextDocument} document
 * @param {Setup} setup
 */
export async function openDesigner(document, setup) {
  const top = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? "";
  const policyPath = setup.policy ? path.resolve(top, setup.policy) : undefined;
  const policy = policyPath && (await readFile(policyPath, "utf8"));
  const title = `Design ${path.basename(document.fileName)}`;
  const panel = vscode.window.createWebviewPanel("stowplan", title, vscode.ViewColumn.Beside, {
    enableScripts: true,
    retainContextWhenHidden: true,
    localResourceRoots: [setup.home],
  });
  /** The text that the designer has. */
  let shown = "";
  const show = () => {
    shown = textOf(document);
    panel.webview.postMessage({ text: shown, policy });
  };

  /** @param {Message} message */
  async function receive(message) {
    if (message.type === "export") {
      await writeFiles(document, setup.command, message.target, policyPath);
    } else if (message.type === "ready" || message.before !== textOf(document)) {
      // Where both sides have changed at once, the typed text wins.
      show();
    } else {
      shown = message.text;
      if (!(await replaceText(document, message.text))) show();
    }
  }

  // Each edit starts from the text that the one before it has left.
  let received = Promise.resolve();
  const subscriptions = vscode.Disposable.from(
    panel.webview.onDidReceiveMessage((message) => {
      received = received
        .then(() => receive(message))
        .catch((error) => void vscode.window.showErrorMessage(`${error}`));
    }),
    vscode.workspace.onDidChangeTextDocument(
      (event) => event.document === document && textOf(document) !== shown && show(),
    ),
    vscode.workspace.onDidCloseTextDocument((closed) => closed === document && panel.dispose()),
  );
  panel.onDidDispose(() => subscriptions.dispose());
  panel.webview.html = page(panel.webview, setup.home);
}

/**
 * VS Code narrows the edit to what differs, and gives it the document's line ends.
 * @param {vscode.TextDocument} document
 * @param {string} text
 */
function replaceText(document, text) {
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), text);
  return vscode.workspace.applyEdit(edit);
}

/**
 * The command writes them, because it knows which files in a folder are the user's own.
 * @param {vscode.TextDocument} document
 * @param {string} command
 * @param {string} target
 * @param {string | undefined} policyPath
 */
async function writeFiles(document, command, target, policyPath) {
  const prompt = "The folder for the files, from the folder of the definition";
  const out = await vscode.window.showInputBox({ prompt, value: "infra" });
  if (!out) return;
  if (document.isUntitled || (document.isDirty && !(await document.save()))) {
    throw new Error("Save the definition first.");
  }
  const words = ["render", document.fileName, `--target=${target}`, `--out=${out}`];
  if (policyPath) words.push(`--policy=${policyPath}`);
  execFile(command, words, { cwd: path.dirname(document.fileName) }, (error, stdout, stderr) => {
    // A notification would turn the user's text into links.
    vscode.window.showInformationMessage(error ? "Nothing was written." : "The files were written.", {
      modal: true,
      detail: stdout + stderr,
    });
  });
}

/**
 * @param {vscode.Webview} webview
 * @param {vscode.Uri} home
 */
function page(webview, home) {
  const [own, folder] = [webview.cspSource, webview.asWebviewUri(home)];
  const policy = `default-src 'none'; script-src ${own} 'wasm-unsafe-eval'; style-src ${own}; connect-src ${own}`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta http-equiv="Content-Security-Policy" content="${policy}" />
    <link rel="stylesheet" href="${folder}/webview.css" />
    <script type="module" src="${folder}/element/element.js"></script>
    <script type="module" src="${folder}/webview.js"></script>
  </head>
  <body></body>
</html>`;
}
