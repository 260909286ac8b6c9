// A scenario as the fragment of a link, which a browser never sends to a server.
//
// Version 1 is "#v1." and then unpadded base64url of a zlib stream, whose checksum reveals damage. The stream holds
// one line of JSON, { name, text, files: [[name, length], ...] }, and then those files' bytes in that order.
// Every released version must keep opening.

/** @typedef {import("./driftwing.js").Bundle} Bundle */

const VERSION = 1;
export const MOST_CHARACTERS = 200_000;
export const MOST_UNPACKED_BYTES = 4 << 20;

const TOO_LONG = `is past the limit of ${MOST_CHARACTERS.toLocaleString("en")} characters`;
const TOO_LARGE = `is past the limit of ${MOST_UNPACKED_BYTES >> 20} MiB when unpacked`;
const DAMAGED = "The link is damaged or cut off. Ask for it again, and copy all of it.";

/**
 * @param {Bundle} bundle
 * @returns {Promise<string>} the fragment, with its "#"
 */
export async function encodeLink({ name, text, files }) {
  const header = JSON.stringify({ name, text, files: [...files].map(([name, bytes]) => [name, bytes.length]) });
  const unpacked = new Blob([header, "\n", ...files.values()]);
  const advice = "Download the scenario and send its files instead.";
  if (unpacked.size > MOST_UNPACKED_BYTES) throw new Error(`A link to this scenario ${TOO_LARGE}. ${advice}`);
  const packed = await new Response(unpacked.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  const fragment = `#v${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  if (fragment.length > MOST_CHARACTERS) throw new Error(`A link to this scenario ${TOO_LONG}. ${advice}`);
  return fragment;
}

/**
 * @param {string} fragment
 * @returns {Promise<Bundle>}
 */
export async function decodeLink(fragment) {
  if (fragment.length > MOST_CHARACTERS) throw new Error(`The link ${TOO_LONG}.`);
  const [, version, body] = /^#v([1-9]\d{0,5})\.(.*)$/.exec(fragment) ?? [];
  if (Number(version) > VERSION) {
    throw new Error(`The link has version ${version}, and this page reads up to ${VERSION}. Open it in a newer Driftwing.`);
  }
  let unpacked;
  try {
    const packed = Uint8Array.from(atob(body.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
    unpacked = await unpack(packed);
    if (unpacked) return parse(unpacked);
  } catch (cause) {
    throw new Error(DAMAGED, { cause });
  }
  throw new Error(`The link ${TOO_LARGE}.`);
}

/**
 * Stops as soon as the limit is passed, and then gives nothing.
 * @param {Uint8Array<ArrayBuffer>} packed
 */
async function unpack(packed) {
  // A decompressor unpacks all of a chunk at once, so the chunks are small.
  let sent = 0;
  const source = new ReadableStream({
    pull: (stream) => (sent < packed.length ? stream.enqueue(packed.subarray(sent, (sent += 1024))) : stream.close()),
  });
  const reader = source.pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  for (let size = 0; size <= MOST_UNPACKED_BYTES; ) {
    const { done, value } = await reader.read();
    if (done) return new Uint8Array(await new Blob(chunks).arrayBuffer());
    chunks.push(value);
    size += value.length;
  }
  await reader.cancel();
  return undefined;
}

/**
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {Bundle}
 */
function parse(bytes) {
  let at = bytes.indexOf("\n".charCodeAt(0)) + 1;
  const { name, text, files: listed } = JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)));
  if (typeof name !== "string" || typeof text !== "string") throw new TypeError("it has no scenario");
  const files = new Map();
  for (const [file, length] of listed) {
    if (typeof file !== "string" || !Number.isInteger(length) || length < 0) throw new TypeError("a file is malformed");
    files.set(file, bytes.slice(at, (at += length)));
  }
  if (at !== bytes.length) throw new RangeError("its files do not fill it");
  return { name, text, files };
}
