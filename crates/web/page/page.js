// Does what the viewer asks of the page, and passes on what the page's buttons ask of the viewer.

import { byId } from "./elements.js";
import { acceptFiles, download } from "./files.js";
import { shareKeys } from "./keys.js";
import { encodeLink } from "./link.js";
import { causeOf, closeNotice, returnFocus, showNotice, showViewer } from "./messages.js";
import { forgetEdits, keepEdits } from "./storage.js";
import { TouchKeyboard } from "./touch_keyboard.js";

/** @typedef {import("./driftwing.js").Viewer} Viewer */
/** @typedef {import("./driftwing.js").Page} Page */

const canvas = byId("world", HTMLCanvasElement);

/**
 * @param {(canvas: HTMLCanvasElement, page: Page) => Viewer} start
 * @param {(message: string) => void} fail
 */
export function connect(start, fail) {
  const keyboard = new TouchKeyboard(canvas, (erased, text) => viewer.typeText(erased, text));
  /** @type {Viewer} */
  const viewer = start(canvas, {
    fail,
    setTitle(title) {
      document.title = title;
      showViewer();
    },
    tell: (message) => showNotice("request", message),
    setAgents(running, all) {
      if (running >= all) return closeNotice("agents");
      const [fewer, whole] = [running, all].map((count) => count.toLocaleString("en"));
      const text = `This adapter is slow, so it starts with fewer agents: ${fewer} of ${whole}.`;
      showNotice("agents", text, { "Run all": () => viewer.runAllAgents() });
    },
    opened(name, isBuiltIn) {
      history.replaceState(null, "", `?${new URLSearchParams({ [isBuiltIn ? "scenario" : "file"]: name })}`);
      ["edits", "request"].forEach(closeNotice);
      if (isBuiltIn) forgetEdits().catch(warnOfStorage);
    },
    keep: (bundle) => keepEdits(bundle).catch(warnOfStorage),
    share: (bundle) => encodeLink(bundle).then(showLink, (error) => showNotice("request", causeOf(error))),
    setTyping: (isTyping) => keyboard.setWanted(isTyping),
    download,
    downloadCanvas: (name) => canvas.toBlob((png) => png && download(name, png)),
    copy: (text) => navigator.clipboard.writeText(text).catch((error) => showNotice("request", causeOf(error))),
  });

  const requests = {
    share: () => viewer.share(),
    "share-narrow": () => viewer.share(),
    "download-scenario": () => viewer.downloadScenario(),
    "download-checkpoint": () => viewer.downloadCheckpoint(),
    "download-screenshot": () => viewer.downloadScreenshot(),
  };
  Object.entries(requests).forEach(([id, request]) => byId(id, HTMLButtonElement).addEventListener("click", request));
  const menu = byId("menu", HTMLElement);
  menu.addEventListener("click", () => {
    menu.hidePopover();
    returnFocus();
  });
  byId("link-dialog", HTMLDialogElement).addEventListener("close", returnFocus);
  acceptFiles((files) => viewer.open(files));
  shareKeys(canvas, (text) => viewer.paste(text));
}

/** @param {unknown} error */
function warnOfStorage(error) {
  showNotice("storage", `The browser does not store your edits, so download them before you leave. ${causeOf(error)}`);
}

/** @param {string} fragment */
async function showLink(fragment) {
  const [field, state] = [byId("link", HTMLInputElement), byId("link-state", HTMLElement)];
  field.value = location.origin + location.pathname + fragment;
  state.textContent = "Copy it from here.";
  byId("link-dialog", HTMLDialogElement).showModal();
  field.select();
  await navigator.clipboard.writeText(field.value).then(
    () => (state.textContent = "It is on the clipboard."),
    () => {},
  );
}
