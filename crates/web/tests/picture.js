// Measures of a screenshot.

import { PNG } from "pngjs";

export class Picture {
  /** @param {Buffer} png */
  constructor(png) {
    const { width, height, data } = PNG.sync.read(png);
    this.width = width;
    this.height = height;
    this.pixels = Array.from({ length: width * height }, (_, at) => data.subarray(4 * at, 4 * at + 3));
  }

  /** The share of the pixels that differ clearly. @param {Picture} other */
  changed(other) {
    const differs = this.pixels.filter((rgb, at) => rgb.some((value, of) => Math.abs(value - other.pixels[at][of]) > 8));
    return differs.length / this.pixels.length;
  }

  colors() {
    return new Set(this.pixels.map(String)).size;
  }

  /** The number of pixels of nearly that color. @param {number[]} color */
  count(color) {
    return this.pixels.filter((rgb) => color.every((value, of) => Math.abs(value - rgb[of]) < 8)).length;
  }

  /** The pixels that are magenta, as only the test scenes' creatures are. */
  creatures() {
    return this.pixels.flatMap(([red, green, blue], at) =>
      Math.min(red, blue) > green + 40 ? [{ x: at % this.width, y: Math.floor(at / this.width) }] : [],
    );
  }

  /**
   * The share of the creatures' pixels within `reach` of a point. It is not a number if there are none.
   * @param {number} x
   * @param {number} y
   * @param {number} reach
   */
  shareNear(x, y, reach) {
    const all = this.creatures();
    return all.filter((pixel) => Math.hypot(pixel.x - x, pixel.y - y) < reach).length / all.length;
  }
}
