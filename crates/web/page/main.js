// Decides from the address what to open, and starts the viewer or says why it cannot.

import { customRules, Viewer } from "./driftwing.js";
import { byId, element } from "./elements.js";
import { download } from "./files.js";
import { decodeLink } from "./link.js";
import { causeOf, showLoading, showMessage, showNotice } from "./messages.js";
import { loadModule } from "./module.js";
import { connect } from "./page.js";
import { forgetEdits, loadEdits } from "./storage.js";

/** @typedef {import("./driftwing.js").Bundle} Bundle */

const openDefault = () => location.assign(location.pathname);
const startOver = () => forgetEdits().then(() => location.reload());
let hasFailed = false;

/**
 * Only the first failure is shown, because later ones follow from it.
 * @param {string} heading
 * @param {unknown} error
 */
async function fail(heading, error) {
  if (hasFailed) return;
  hasFailed = true;
  document.title = "Driftwing: stopped";
  /** @type {import("./elements.js").Choices} */
  const choices = { Reload: () => location.reload() };
  if (location.search || location.hash) choices["Open the default scenario"] = openDefault;
  const edits = await loadEdits().catch(() => undefined);
  if (edits) {
    choices["Download my edits"] = () => {
      download(`${edits.name}.toml`, edits.text);
      edits.files.forEach((bytes, name) => download(name, bytes));
    };
    choices["Discard my edits"] = startOver;
  }
  const advice = edits ? ["A reload brings back the last edits that ran."] : [];
  showMessage(heading, [causeOf(error), ...advice], choices);
}

/** @param {unknown} error */
const stop = (error) => fail("Driftwing has stopped", error);

function explainMissingWebGpu() {
  const cause = !isSecureContext
    ? "Browsers offer WebGPU only over https or on localhost, and this page came over plain http."
    : navigator.gpu
      ? "This browser has WebGPU but offers no adapter. Turn on its hardware acceleration, or update the graphics driver."
      : "This browser does not have it, or has it turned off. Try a current Chrome, Edge, Firefox or Safari.";
  showMessage("This page needs WebGPU", [cause, "With it, you could fly through this:"], {});
  byId("missed", HTMLImageElement).hidden = false;
}

/**
 * Resolves once the user lets a link's WGSL run.
 * @param {Map<string, string>} rules
 * @returns {Promise<void>}
 */
function askToRun(rules) {
  const warning =
    "Its custom rules are WGSL that runs on your GPU. They cannot read your files, but they can freeze the display " +
    "for a while. Run them only if you trust the sender.";
  const listings = [...rules].flatMap(([name, wgsl]) => [name, element("pre", wgsl)]);
  return new Promise((resolve) => {
    showMessage("This link holds code", [warning, ...listings], { "Do not run it": openDefault, "Run it": resolve });
  });
}

/** @param {string | null} text */
function parseAgents(text) {
  if (text === null) return undefined;
  if (!/^\d{1,15}$/.test(text)) throw new Error(`agents takes a whole number, not "${text.slice(0, 40)}".`);
  return Number(text);
}

async function open() {
  const query = new URLSearchParams(location.search);
  // A browser that stores nothing still runs the viewer. It is warned of at the first edit.
  const edits = await loadEdits().catch(() => undefined);
  if (edits) {
    connect((canvas, page) => Viewer.restored(canvas, page, edits), stop);
    if (!query.has("file")) showNotice("edits", "Your edits are back.", { "Start over": startOver });
  } else if (location.hash) {
    const bundle = await decodeLink(location.hash);
    const rules = customRules(bundle);
    if (rules.size > 0) await askToRun(rules);
    showLoading("Compiling the shaders…");
    connect((canvas, page) => Viewer.shared(canvas, page, bundle), stop);
  } else if (query.has("file")) {
    throw new Error("This address names a file that was opened in another browser. Share gives a link that holds it.");
  } else {
    const [name, agents] = [query.get("scenario") || undefined, parseAgents(query.get("agents"))];
    connect((canvas, page) => Viewer.builtIn(canvas, page, name, agents), stop);
  }
}

async function main() {
  if (!(await navigator.gpu?.requestAdapter())) return explainMissingWebGpu();
  await loadModule();
  showLoading("Compiling the shaders…");
  await open().catch((error) => fail(location.hash ? "This link does not open" : "This scenario does not open", error));
}

// Errors of other scripts, such as a browser's extensions, carry no Error and do not concern the viewer.
addEventListener("error", (event) => event.error && stop(event.error));
addEventListener("unhandledrejection", (event) => stop(event.reason));
// A link that is pasted over another differs only in its fragment, so the browser loads nothing by itself.
addEventListener("hashchange", () => location.reload());
main().catch((error) => fail("Driftwing did not load", error));
