// Defines <stowplan-designer>. It holds the host's settings and does what needs the browser; the rest is Rust.

import { failure, load } from "./code.js";
import { importFiles, readFiles } from "./files.js";
import { linkTo } from "./link.js";
import { Designer } from "./stowplan-web.js";

/** `finish-build.sh` joins the designer's style sheets into this one. */
const STYLES = new URL("./styles/designer.css", import.meta.url);

const ATTRIBUTES = {
  definition: "definition",
  policy: "policy",
  theme: "theme",
  targets: "targets",
  readOnly: "readonly",
  storageKey: "storage-key",
  exportLabel: "export-label",
  shareBase: "share-base",
};

/** For this long, a host that gives a typed definition back is taken to be echoing it. */
const ECHO_MILLISECONDS = 2000;

/** @typedef {keyof typeof ATTRIBUTES} Setting */
const SETTINGS = /** @type {Setting[]} */ (Object.keys(ATTRIBUTES));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[NoInfer<Tag>]>} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

/**
 * @param {Setting} name
 * @param {unknown} value
 */
function asText(name, value) {
  if (value === undefined || value === null || value === false) return undefined;
  if (name === "targets" && Array.isArray(value)) return value.join(" ");
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

/** @typedef {import("./stowplan-web.js").Draft} Draft */

/**
 * The detail of a change. Writing and checking a large project take time, so each waits until a listener reads it.
 * @param {() => string} write
 * @param {() => unknown} check
 * @param {string} target
 */
function detailOf(write, check, target) {
  /** @type {string | undefined} */
  let definition;
  /** @type {unknown} */
  let findings;
  return {
    get definition() {
      definition ??= write();
      return definition;
    },
    set definition(value) {
      definition = value;
    },
    get findings() {
      findings ??= check();
      return findings;
    },
    set findings(value) {
      findings = value;
    },
    target,
  };
}

export class StowplanDesigner extends HTMLElement {
  static observedAttributes = Object.values(ATTRIBUTES);

  /** @type {Partial<Record<Setting, unknown>>} */
  #settings = {};
  /** @type {Designer | undefined} */
  #designer;
  /** @type {Draft | undefined} The last keystroke, until the property `definition` is read or set. */
  #typed;
  /** @type {Set<string>} What the host has lately been told of the user's typing. */
  #lately = new Set();
  /** @type {Promise<void> | undefined} */
  #mounting;
  #shadow = this.attachShadow({ mode: "open" });
  #onFailure = (/** @type {Event} */ event) => this.#showFailure(/** @type {ErrorEvent} */ (event).error);

  static {
    for (const name of SETTINGS) {
      Object.defineProperty(StowplanDesigner.prototype, name, {
        /** @this {StowplanDesigner} */
        get() {
          return this.#get(name);
        },
        /** @this {StowplanDesigner} */
        set(value) {
          this.#set(name, value);
        },
      });
    }
  }

  constructor() {
    super();
    // A property that was set before the element was defined hides its accessor.
    for (const name of SETTINGS.filter((name) => Object.hasOwn(this, name))) {
      this.#settings[name] = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
    }
  }

  /**
   * @param {string} attribute
   * @param {string | null} _before
   * @param {string | null} value
   */
  attributeChangedCallback(attribute, _before, value) {
    const name = SETTINGS.find((name) => ATTRIBUTES[name] === attribute);
    if (name) this.#set(name, name === "readOnly" ? value !== null : value);
  }

  connectedCallback() {
    this.#mounting ??= this.#mount().catch((error) => this.#showFailure(error));
  }

  // An element that is only being moved keeps everything. One that stays out frees its memory, and keeps its definition.
  disconnectedCallback() {
    setTimeout(async () => {
      await this.#mounting;
      if (this.isConnected) return;
      failure.removeEventListener("stop", this.#onFailure);
      this.#takeInTyping();
      this.#designer?.destroy();
      this.#designer = undefined;
      this.#mounting = undefined;
    });
  }

  /**
   * Opens a definition beside the user's saved projects, where the property `definition` would only be a start.
   * @param {string | object} definition
   */
  async open(definition) {
    await this.#mounting;
    if (this.#designer) this.#designer.open(asText("definition", definition) ?? "");
    else this.#settings.definition = definition;
  }

  /** @param {string} message */
  async warn(message) {
    await this.#mounting;
    this.#designer?.warn(message);
  }

  /** @param {FocusOptions} [options] */
  focus(options) {
    /** @type {HTMLElement | null} */ (this.#shadow.querySelector(".designer"))?.focus(options);
  }

  #isInField() {
    return this.#shadow.activeElement?.matches("input, textarea") ?? false;
  }

  /** @param {string} definition */
  #expectEcho(definition) {
    if (!this.#isInField()) return;
    this.#lately.add(definition);
    setTimeout(() => this.#lately.delete(definition), ECHO_MILLISECONDS);
  }

  #takeInTyping() {
    const typed = this.#typed;
    this.#typed = undefined;
    if (typed) this.#settings.definition = typed.definition();
  }

  /** @param {Setting} name */
  #get(name) {
    if (name === "definition") this.#takeInTyping();
    return this.#settings[name];
  }

  /**
   * @param {Setting} name
   * @param {unknown} value
   */
  #set(name, value) {
    const text = asText(name, value);
    // An echo that comes late would undo the keys that were pressed since.
    if (name === "definition" && text !== undefined && this.#isInField() && this.#lately.has(text)) return;
    const isSame = text === asText(name, this.#get(name));
    this.#settings[name] = value;
    if (isSame) return;
    if (name !== "definition") this.#designer?.configure();
    else if (text !== undefined) this.#designer?.open(text);
  }

  async #mount() {
    const link = create("link", { rel: "stylesheet", href: STYLES.href });
    const styled = new Promise((resolve) => Object.assign(link, { onload: resolve, onerror: resolve }));
    const root = create("div", { className: "root" });
    this.#shadow.replaceChildren(link, root);
    await Promise.all([load(), styled]);
    failure.addEventListener("stop", this.#onFailure);
    this.#designer = new Designer(root, this.#host());
  }

  /** What `web/src/host.rs` calls. */
  #host() {
    return {
      setting: (/** @type {Setting} */ name) => asText(name, this.#get(name)),
      changed: (/** @type {string} */ definition, /** @type {unknown} */ findings, /** @type {string} */ target) => {
        this.#typed = undefined;
        this.#settings.definition = definition;
        this.#expectEcho(definition);
        this.#emit("stowplan-change", { definition, findings, target });
      },
      typed: (/** @type {Draft} */ draft, /** @type {string} */ target) => {
        this.#typed = draft;
        const write = () => {
          const definition = draft.definition();
          this.#expectEcho(definition);
          return definition;
        };
        this.#emit(
          "stowplan-change",
          detailOf(write, () => draft.findings(), target),
        );
      },
      exported: (/** @type {unknown} */ files, /** @type {string} */ target) =>
        this.#emit("stowplan-export", { files, target, definition: this.#get("definition") }) &&
        !this.#settings.exportLabel,
      failed: (/** @type {string} */ message) => this.#emit("stowplan-error", { message }),
      download: (/** @type {string} */ name, /** @type {Uint8Array<ArrayBuffer>} */ bytes) => {
        const href = URL.createObjectURL(new Blob([bytes]));
        create("a", { href, download: name }).click();
        setTimeout(() => URL.revokeObjectURL(href), 60_000);
      },
      copy: async (/** @type {string} */ text) => {
        try {
          await navigator.clipboard.writeText(text);
        } catch {
          throw new Error("The browser does not let this page copy. Select the text and copy it, or download it.");
        }
      },
      linkTo: (/** @type {string} */ definition) => linkTo(String(this.#settings.shareBase), definition),
      readFiles,
      /** @type {(files: ReturnType<typeof readFiles>, choices: import("./files.js").Choices) => unknown} */
      importFiles: (files, choices) => importFiles(files, choices, asText("policy", this.#settings.policy)),
    };
  }

  /**
   * @param {string} type
   * @param {object} detail
   */
  #emit(type, detail) {
    return this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true, cancelable: true }));
  }

  /** @param {Error} error */
  #showFailure(error) {
    this.#designer = undefined;
    try {
      this.#takeInTyping();
    } catch {
      // The definition from before the typing is then all that is left.
    }
    const value = asText("definition", this.#settings.definition);
    const advice = value ? "Your definition is below: copy it, and reload the page." : "Reload the page.";
    const message = `Stowplan has stopped. ${error.message} ${advice}`;
    const panel = create("div", { className: "designer failure" });
    panel.append(create("p", { role: "alert", textContent: message }));
    if (value) panel.append(create("textarea", { ariaLabel: "Your definition", readOnly: true, value }));
    this.#shadow.querySelector(".root")?.replaceWith(panel);
    this.#emit("stowplan-error", { message });
  }
}

if (!customElements.get("stowplan-designer")) customElements.define("stowplan-designer", StowplanDesigner);
