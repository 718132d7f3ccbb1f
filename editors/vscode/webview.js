// The designer's side of designer.js.

/** @type {{ postMessage(message: import("./designer.js").Message): void }} */
const editor = Reflect.get(window, "acquireVsCodeApi")();

const designer = document.createElement("stowplan-designer");
const notice = Object.assign(document.createElement("p"), { role: "status", hidden: true });
notice.textContent = "You can only look here until the text has no syntax error and no secret value.";
designer.exportLabel = "Write files";

/** The editor's text, as far as this side knows it. */
let text = "";
/** Whether the designer has yet to report that text. */
let isOpening = false;

/** @param {boolean} isLocked */
function lock(isLocked) {
  isOpening = false;
  designer.readOnly = isLocked;
  notice.hidden = !isLocked;
}

window.addEventListener("message", (/** @type {MessageEvent<{ text: string, policy?: string }>} */ { data }) => {
  text = data.text;
  // The designer reports nothing about the text that it has already.
  if (text === designer.definition) lock(false);
  else isOpening = true;
  designer.policy = data.policy;
  designer.definition = text;
  if (!designer.isConnected) document.body.append(notice, designer);
});

designer.addEventListener("stowplan-change", ({ detail }) => {
  if (isOpening) {
    // The designer reports no secret value and no broken line, so an edit would take those out of the file.
    lock(detail.definition !== text);
  } else if (!designer.readOnly && detail.definition !== text) {
    editor.postMessage({ type: "edit", before: text, text: detail.definition });
    text = detail.definition;
  }
});

designer.addEventListener("stowplan-error", () => lock(true));
designer.addEventListener("stowplan-export", ({ detail }) =>
  editor.postMessage({ type: "export", target: detail.target }),
);

function followTheme() {
  designer.theme = document.body.dataset.vscodeThemeKind?.endsWith("light") ? "light" : "dark";
}

new MutationObserver(followTheme).observe(document.body, { attributes: true });
followTheme();
editor.postMessage({ type: "ready" });
