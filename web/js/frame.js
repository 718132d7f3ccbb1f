// The element behind postMessage, for `frame.html?parent=https://portal.example`.
import { StowplanDesigner } from "./element.js";

const PROTOCOL = 1;
const SETTINGS = ["policy", "theme", "targets", "readOnly", "storageKey", "exportLabel", "shareBase", "definition"];

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const configured = new URLSearchParams(location.search).get("parent") ?? "";
const origin = URL.canParse(configured) ? new URL(configured).origin : "null";

/**
 * @param {string} type
 * @param {object} [detail]
 */
const post = (type, detail) => parent.postMessage({ stowplan: PROTOCOL, type, ...detail }, origin);

function start() {
  const designer = new StowplanDesigner();
  for (const type of ["change", "export", "error"]) {
    designer.addEventListener(`stowplan-${type}`, (event) => post(type, /** @type {CustomEvent} */ (event).detail));
  }
  addEventListener("message", ({ origin: sender, source, data }) => {
    if (sender !== origin || source !== parent || data?.stowplan === undefined) return;
    const { stowplan, type, ...settings } = data;
    const unknown = Object.keys(settings).find((name) => !SETTINGS.includes(name));
    if (stowplan !== PROTOCOL)
      return post("error", { message: `This frame speaks version ${PROTOCOL} of the messages.` });
    if (type !== "configure")
      return post("error", { message: "The only message that this frame takes is `configure`." });
    if (unknown) return post("error", { message: `There is no setting \`${unknown}\`.` });
    Object.assign(designer, settings);
    // It appears only now, so that nobody works in it before it has the policy.
    if (!designer.isConnected) main.append(designer);
  });
  post("ready");
}

if (origin === "null" || origin.includes("*")) {
  main.textContent = "Give this frame the origin of its host, as in frame.html?parent=https://portal.example.";
} else {
  start();
}
