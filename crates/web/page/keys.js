// The viewer takes every key that reaches its canvas. These are the ones that the browser must get.

/** With Ctrl or Cmd: reload, the address bar, zoom, and paste, which only the browser may start. */
const WITH_CONTROL = new Set(["r", "l", "+", "=", "-", "0", "v"]);

/**
 * @param {HTMLCanvasElement} canvas
 * @param {(text: string) => void} paste
 */
export function shareKeys(canvas, paste) {
  addEventListener(
    "keydown",
    (event) => {
      const hasControl = (event.ctrlKey || event.metaKey) && !event.altKey;
      if (event.key === "F5" || (hasControl && WITH_CONTROL.has(event.key.toLowerCase()))) event.stopPropagation();
    },
    { capture: true },
  );
  addEventListener("paste", (event) => {
    if (document.activeElement === canvas) paste(event.clipboardData?.getData("text") ?? "");
  });
  // A right drag lays scent.
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
}
