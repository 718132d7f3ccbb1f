import type { Definition, File, Finding, Policy, Target } from "./index.js";

export interface ChangeDetail {
  /** YAML. It holds no secret value. */
  definition: string;
  findings: Finding[];
  target: Target;
}

export interface ExportDetail {
  files: File[];
  definition: string;
  target: Target;
}

export interface Settings {
  /** What is being edited. After any edit it is YAML text. */
  definition?: string | Definition;
  policy?: string | Policy;
  /** Left out, it follows the system, and the user can switch. */
  theme?: "light" | "dark";
  /** The targets on offer. The first is chosen. */
  targets?: string | Target[];
  readOnly?: boolean;
  /** Saves projects in `localStorage`, under this prefix. Left out, nothing is saved. */
  storageKey?: string;
  /** Replaces the download button with one that only emits `stowplan-export`. */
  exportLabel?: string;
  /** Offers share links to the standalone page at this address. */
  shareBase?: string;
}

declare const Base: new () => HTMLElement & Settings;

export class StowplanDesigner extends Base {
  /** Opens a definition beside the user's saved projects, where the property `definition` would only be a start. */
  open(definition: string | Definition): Promise<void>;
  /** Shows a message until the user dismisses it. */
  warn(message: string): Promise<void>;
}

declare global {
  interface HTMLElementTagNameMap {
    "stowplan-designer": StowplanDesigner;
  }

  interface GlobalEventHandlersEventMap {
    "stowplan-change": CustomEvent<ChangeDetail>;
    /** Cancel it to stop the download. */
    "stowplan-export": CustomEvent<ExportDetail>;
    "stowplan-error": CustomEvent<{ message: string }>;
  }
}
