// Reads what a user pastes, picks or drops, and hands it to the importers, which load on first use.

/** @typedef {{ path: string, text: string }} TextFile */
/** @typedef {{ path: string, file: File }} Found */
/** @typedef {(name: string, isFolder: boolean) => boolean} Filter */
/** @typedef {{ root?: string }} Choices The importers read the others. */

const MAX_FILES = 2000;
const MAX_BYTES = 8 * 1024 * 1024;

async function importers() {
  try {
    const module = await import("./stowplan-wasm.js");
    await module.default();
    return module;
  } catch {
    throw new Error("The importers could not be loaded from this site. Check the connection, and reload the page.");
  }
}

/**
 * @param {string | HTMLInputElement | DataTransfer} source
 * @returns {Promise<TextFile[]>}
 */
export async function readFiles(source) {
  if (typeof source === "string") return [{ path: nameForPasted(source), text: source }];
  // A drop can be read only until the first await.
  const entries = source instanceof DataTransfer ? [...source.items].map((item) => item.webkitGetAsEntry()) : [];
  const picked = [...(source.files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  // Otherwise picking the same file again, after mending it, would be no change.
  if (source instanceof HTMLInputElement) source.value = "";
  const { isWorthReading } = await importers();
  const folders = entries.some((entry) => entry?.isDirectory);
  const all = folders
    ? (await Promise.all(entries.map((entry) => entry && walk(entry, isWorthReading)))).flatMap((it) => it ?? [])
    : picked;
  const found = all.filter(({ path }) => all.length === 1 || isWanted(path, isWorthReading));
  if (found.length === 0) throw new Error("There is no definition, Terraform, Bicep, JSON or YAML file here.");
  if (found.length > MAX_FILES || found.reduce((sum, { file }) => sum + file.size, 0) > MAX_BYTES) {
    throw new Error("This is more than 8 MB or 2,000 files. Choose a smaller folder.");
  }
  return Promise.all(found.map(async ({ path, file }) => ({ path, text: await textOf(file) })));
}

/**
 * @param {Promise<TextFile[]>} reading
 * @param {Choices} choices
 * @param {string | undefined} policy
 */
export async function importFiles(reading, choices, policy) {
  const files = await reading;
  const [paths, texts] = [files.map(({ path }) => path), files.map(({ text }) => text)];
  const { importFiles, reviewFiles } = await importers();
  return { ...importFiles(paths, texts, choices, policy), review: reviewFiles(paths, texts, choices.root, policy) };
}

/**
 * @param {string} path
 * @param {Filter} filter
 */
function isWanted(path, filter) {
  const names = path.split("/");
  return names.every((name, at) => (at === 0 && names.length > 1) || filter(name, at < names.length - 1));
}

/**
 * @param {FileSystemEntry} entry
 * @param {Filter} filter
 * @returns {Promise<Found[]>}
 */
async function walk(entry, filter) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found;
    for (const child of batch.filter((it) => filter(it.name, it.isDirectory)))
      found.push(...(await walk(child, filter)));
  }
}

/**
 * Unlike `File.text`, a reader heeds a byte order mark, and so reads what PowerShell writes.
 * @param {File} file
 * @returns {Promise<string>}
 */
function textOf(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsText(file);
  });
}

/**
 * The importers go by a file's ending.
 * @param {string} text
 */
function nameForPasted(text) {
  if (/^\s*(resource|module|variable)\s+("[^"\n]+"|\w+\s+[\w"]+\s*\{)/m.test(text)) return "pasted.tf";
  if (/^\s*(resource|module)\s+\w+\s+'/m.test(text)) return "pasted.bicep";
  return /^\s*([[{]|\/[/*])/.test(text) ? "pasted.json" : "pasted.yaml";
}
