// Share links: `#v1=` and the definition, deflated and in base64url. Browsers send no fragment to a server.

const MAX_BYTES = 8 * 1024 * 1024;

/**
 * @param {string} base
 * @param {string} definition
 */
export async function linkTo(base, definition) {
  const stream = new Blob([definition]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return new URL(`#v1=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`, base).href;
}

/**
 * The definition in a fragment, or undefined if it is no share link.
 * @param {string} fragment
 */
export async function definitionIn(fragment) {
  const [, version, data] = fragment.match(/^#v(\d+)=([\w-]*)/) ?? [];
  if (data === undefined) return undefined;
  if (version !== "1") throw new Error("This link comes from a newer version of Stowplan.");
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MAX_BYTES) controller.error();
      else controller.enqueue(chunk);
    },
  });
  try {
    const bytes = Uint8Array.from(atob(data.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return await new Response(stream.pipeThrough(limit)).text();
  } catch {
    throw new Error(
      size > MAX_BYTES
        ? "This link expands to more than 8 MB."
        : "This link is damaged or cut short. Ask for it again.",
    );
  }
}
