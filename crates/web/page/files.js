// Files that the user chooses, drops and downloads.

import { byId } from "./elements.js";
import { causeOf, closeNotice, showNotice } from "./messages.js";

/** The module can address 4 GiB, and holds a file several times while it is read. */
const MOST_BYTES = 256 << 20;

/** @param {(files: Map<string, Uint8Array>) => void} open */
export function acceptFiles(open) {
  /** @param {File[]} files */
  async function read(files) {
    closeNotice("request");
    if (files.reduce((sum, file) => sum + file.size, 0) > MOST_BYTES) {
      return showNotice("request", `The page opens at most ${MOST_BYTES >> 20} MiB at once. The desktop program opens more.`);
    }
    const contents = new Map();
    for (const file of files) {
      try {
        contents.set(file.name, new Uint8Array(await file.arrayBuffer()));
      } catch (error) {
        return showNotice("request", `${file.name} cannot be read. If it is a folder, drop its files. ${causeOf(error)}`);
      }
    }
    if (contents.size > 0) open(contents);
  }

  const chooser = byId("chooser", HTMLInputElement);
  byId("open", HTMLButtonElement).addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    read([...(chooser.files ?? [])]);
    // Choosing the same file again must count as a change.
    chooser.value = "";
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    read([...(event.dataTransfer?.files ?? [])]);
  });
}

/**
 * @param {string} name
 * @param {BlobPart} contents
 */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
