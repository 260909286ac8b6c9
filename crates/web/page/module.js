// Fetches the WebAssembly module, and shows how far that is.

import init from "./driftwing.js";
import { byId } from "./elements.js";

export async function loadModule() {
  const progress = byId("progress", HTMLProgressElement);
  const response = await fetch(new URL("driftwing_bg.wasm", import.meta.url));
  if (!response.ok || !response.body) throw new Error(`${response.url} gave status ${response.status}.`);
  const counter = new TransformStream({
    transform(chunk, stream) {
      progress.value += chunk.length;
      stream.enqueue(chunk);
    },
  });
  // Not every host knows this type, and a browser compiles while it fetches only if it is stated.
  const headers = { "Content-Type": "application/wasm" };
  await init({ module_or_path: new Response(response.body.pipeThrough(counter), { headers }) });
}
