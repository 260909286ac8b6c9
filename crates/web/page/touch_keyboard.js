// A phone shows its keyboard only for a real text field. This one is invisible, and passes on what is typed into it.

import { byId } from "./elements.js";

/** The field starts with something to erase, because a keyboard reports no Backspace in an empty one. */
const PADDING = " ".repeat(500);

export class TouchKeyboard {
  #field = byId("typing", HTMLTextAreaElement);
  #before = PADDING;
  #isTouched = false;
  #isWanted = false;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {(erased: number, text: string) => void} type
   */
  constructor(canvas, type) {
    // A touch moves the focus to the canvas, and some browsers open the keyboard only during a touch's event.
    canvas.addEventListener("pointerup", (event) => {
      this.#isTouched = event.pointerType === "touch";
      this.setWanted(this.#isWanted);
    });
    canvas.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
    // A keyboard may replace a whole word, so the change is found by comparing.
    this.#field.addEventListener("input", () => {
      const [before, now] = [[...this.#before], [...this.#field.value]];
      const differs = before.findIndex((letter, at) => letter !== now[at]);
      const same = differs < 0 ? before.length : differs;
      this.#before = this.#field.value;
      type(before.length - same, now.slice(same).join(""));
    });
    this.#field.addEventListener("blur", () => !this.#isWanted && canvas.focus());
  }

  /** @param {boolean} isWanted whether one of the viewer's text fields is active */
  setWanted(isWanted) {
    this.#isWanted = isWanted;
    if (!isWanted || !this.#isTouched) return this.#field.blur();
    this.#field.value = this.#before = PADDING;
    this.#field.focus();
  }
}
