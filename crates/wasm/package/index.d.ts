import type { Project } from "./definition.js";

export type * as Schema from "./definition.js";
export type Definition = Project;

export type Target =
  | "terraform"
  | "terraform-module"
  | "azapi"
  | "cloudastro"
  | "bicep"
  | "arm"
  | "marketplace"
  | "azd-bicep"
  | "azd-terraform";

/** `error`: the deployment will be refused. `warning`: it will probably fail or misbehave. `note`: worth knowing. */
export type Severity = "error" | "warning" | "note";

export interface Finding {
  /** The stable name of the rule. */
  rule: string;
  severity: Severity;
  message: string;
  /** The field, such as `apps.api.configuration.ingress.traffic`. */
  path: string;
  file?: string;
  line?: number;
  column?: number;
  /** The stages in which it holds, unless it holds in all. */
  stages?: string[];
  /** Where exactly it stands. Only `check` and `checkFiles` give it. */
  span?: Span;
  /** Other places that bring it about, such as a values file. */
  related?: { message: string; file: string; line: number; column: number; span?: Span }[];
  fixes?: Fix[];
}

export interface Fix {
  title: string;
  /** A safe fix has no alternative, and changes nothing that the author can have meant. */
  safe: boolean;
  /** In order, and all in one file. Only `check` and `checkFiles` give them. */
  edits?: TextEdit[];
}

export interface Position {
  /** In bytes of UTF-8 from the start of the text, with its byte order mark and its line ends. */
  offset: number;
  /** From 1. */
  line: number;
  /** From 1, in code points. */
  column: number;
}

export interface TextRange {
  start: Position;
  /** Just after the last character. */
  end: Position;
}

export interface Span {
  key?: TextRange;
  value: TextRange;
  /** A shared value is written once and used in several places. A computed one is an expression or has a reference. */
  kind: "literal" | "shared" | "computed";
}

export interface TextEdit extends TextRange {
  file: string;
  text: string;
}

export interface File {
  /** Relative, with forward slashes. */
  path: string;
  text: string;
}

type Scalar = string | number | boolean;

/** What a policy demands of the fields at one path. */
export interface Constraint {
  /** Such as `apps.*.template.scale.maxReplicas`. `workloads` stands for both apps and jobs. */
  path: string;
  /** For a path under `services`, the one type of service that it holds for, such as `postgres`. */
  type?: string;
  /** What the designer fills in for something new. */
  preset?: unknown;
  /** The one value that is allowed, written literally. */
  lock?: Scalar;
  allow?: Scalar[];
  min?: number | `${number}Gi`;
  max?: number | `${number}Gi`;
  /** A regular expression. */
  pattern?: string;
  required?: boolean;
  forbidden?: boolean;
  /** The team's own words, which open the finding. */
  message?: string;
}

export type Section =
  | "containers"
  | "probes"
  | "ingress"
  | "traffic"
  | "scale"
  | "trigger"
  | "secrets"
  | "identity"
  | "volumes"
  | "dapr"
  | "uses"
  | "signIn"
  | "settings"
  | "inputs"
  | "environment"
  | "network"
  | "registry"
  | "keyVault"
  | "identities"
  | "services"
  | "sharedEnv"
  | "outputs"
  | "adopt"
  | "pipeline"
  | "cost";

export interface Policy {
  stowplanPolicy: 1;
  fields?: Constraint[];
  /** The most that a stage may cost, in US dollars a month. */
  budget?: Budget | Budget[];
  requiredTags?: string[];
  /** Offered for picking, each by its resource id. */
  environments?: { label: string; id: string }[];
  identities?: { label: string; id: string }[];
  templates?: { title: string; description?: string; definition: Definition }[];
  hide?: Section[];
  /** Levels by the name of the rule. A definition cannot change them. */
  rules?: Record<string, Severity | "off">;
}

export interface CheckOptions {
  /** Adds the limits of this target to the rules that hold for all. */
  target?: Target;
  /** Checks this stage alone. */
  stage?: string;
  policy?: string | Policy;
}

export interface RenderOptions {
  target: Target;
  policy?: string | Policy;
}

export interface DiffOptions {
  /** The target that deploys both definitions. Left out, it is `terraform`. */
  target?: Target;
  /** Compares this stage alone. */
  stage?: string;
}

/** `orphan`: it keeps running, and the files no longer deploy it. `move`: only its Terraform address changes. */
export type Effect = "destroy" | "replace" | "orphan" | "restart" | "revision" | "create" | "update" | "move";

export interface Change {
  effect: Effect;
  /** The resource as the target knows it, such as `azurerm_container_app.api`. */
  address: string;
  /** Left out in a project without stages. */
  stage?: string;
  /** The fields of the definition that bring it about, such as `environment.name`. */
  causes: string[];
  /** For a move, the earlier address. */
  from?: string;
  /** One line for each setting that differs. None holds a secret. */
  details?: string[];
  /** What is lost, and what to do first. */
  advice?: string[];
}

export interface Diff {
  /** The gravest first. */
  changes: Change[];
  /** What may differ too. That includes each part of a definition that cannot be understood. */
  notCompared: string[];
  /**
   * Each stage whose monthly estimate changes. `notPriced` names the parts that are in neither sum. If one of those has
   * changed, `isKnown` is false.
   */
  cost?: { stage?: string; before: Monthly; after: Monthly; notPriced: string[]; isKnown: boolean }[];
}

/** US dollars a month. */
export interface Monthly {
  /** Every app is at its minimum, and has nothing to do. */
  idle: number;
  /** Every app is at its minimum, or at one replica, and is busy all month. */
  active: number;
  /** Everything is at its maximum all month. */
  ceiling: number;
}

export interface Budget extends Partial<Monthly> {
  /** Left out, it holds for every stage. */
  stage?: string;
  message?: string;
}

export interface Cost {
  stage?: string;
  monthly: Monthly;
  /** `path` is the part of the definition that is paid for, and is empty for the free grant. */
  items: { path: string; description: string; monthly: Monthly }[];
  /** What is not in the sum, in whole sentences. */
  notPriced: string[];
  /** The day on which the prices were gathered. */
  pricesOf: string;
  /** The region whose list prices they are. */
  region: string;
  assumptions: string[];
  /** In a sum of stages, the estimate of each. */
  stages?: Cost[];
}

export interface ImportOptions {
  /** Takes this Terraform folder or this file alone. */
  root?: string;
  /** Values of variables or parameters, which beat those of every file. */
  variables?: Record<string, string>;
  /** The value of `terraform.workspace`. */
  workspace?: string;
  /** Where the workloads are in several environments, the one to take. */
  environment?: string;
  /** Keeps what is running: reuse its names and its Terraform state, and destroy nothing. */
  adopt?: boolean;
  /** Takes Compose's PostgreSQL and Redis containers as the managed services. */
  managedServices?: boolean;
  /** Accepts all that the definition would deploy differently than the files. */
  acceptChanges?: boolean;
  policy?: string | Policy;
}

export interface Imported {
  /** YAML. It holds no secret value. */
  definition: string;
  /** What would change, then what stays outside or became an input, and what is wrong, at the lines of the files. */
  findings: Finding[];
  summary: string;
  /** Each deployment that was found, and whether the definition holds it. */
  roots: { path: string; taken: boolean }[];
  /** Each environment, if there are several, and whether the definition holds it. */
  environments: { name: string; taken: boolean }[];
  /** The containers of a Compose file that `managedServices` takes. */
  manageable: string[];
  /** Whether the source takes `adopt`, and whether it takes `workspace`. */
  canAdopt: boolean;
  hasWorkspaces: boolean;
}

export interface NotChecked {
  kind: "file" | "remoteModule" | "script" | "expression" | "otherType";
  message: string;
  /** The first of the places. */
  file?: string;
  line?: number;
  /** In how many places it was met. */
  places: number;
}

export interface CheckedFiles {
  /** At the lines of the files. */
  findings: Finding[];
  /** What was met and could not be judged. */
  notChecked: NotChecked[];
  /** What was read and what was not checked, in one line. */
  coverage: string;
}

/** Loads the wasm module, by default from beside this script. A browser must await it first; Node need not. */
export default function init(source?: string | URL | Response | BufferSource | WebAssembly.Module): Promise<void>;

/** Throws if the text is not YAML or JSON, or if an argument or the policy is faulty. */
export function check(definition: string | Definition, options?: CheckOptions): { findings: Finding[] };

/** `files` is empty if any finding is an error. Throws as `check` does. */
export function render(definition: string | Definition, options: RenderOptions): { files: File[]; findings: Finding[] };

/** What deploying `newer` over `older` does. Throws as `check` does. */
export function diff(older: string | Definition, newer: string | Definition, options?: DiffOptions): Diff;

/** The monthly estimate of one stage, or else the sum of all. Throws if there is no such stage. */
export function cost(definition: string | Definition, options?: { stage?: string }): Cost;

/** Throws if the files hold nothing to import, or cannot be parsed. */
export function importFiles(files: readonly File[], options?: ImportOptions): Imported;

/** Checks Terraform, Bicep and the rest where they stand, as the command does. Throws as `importFiles` does. */
export function checkFiles(files: readonly File[], options?: CheckOptions): CheckedFiles;

/** The files that the safe fixes change, each with its new text. */
export function fixFiles(
  files: readonly File[],
  options?: Parameters<typeof checkFiles>[1],
): (File & { fixes: number })[];

/** A text with the edits of one fix. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string;
