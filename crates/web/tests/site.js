// Serves the built site under a sub-path, and drives it as a user does.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { test as base, expect } from "@playwright/test";

import { Picture } from "./picture.js";

export { expect };

/** A path from the repository's root. @param {string} path */
export const inRepository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

/** @typedef {Record<string, string | Buffer>} Files */

export class Visitor {
  /** Errors and warnings of the console, and requests that leave the site. @type {string[]} */
  complaints = [];
  /** Whether the software adapter passes for a real GPU, which gets other kernels. */
  claimsRealGpu = true;

  /**
   * @param {import("@playwright/test").Page} page
   * @param {string} site
   */
  constructor(page, site) {
    this.page = page;
    this.site = site;
    page.on("console", (line) => ["error", "warning"].includes(line.type()) && this.complaints.push(line.text()));
    page.on("pageerror", (error) => this.complaints.push(String(error)));
    page.on("request", (request) => {
      if (![site, "blob:"].some((start) => request.url().startsWith(start))) this.complaints.push(request.url());
    });
  }

  /** @param {string} address what follows the site's own */
  async go(address) {
    // A blank page has no WebGPU.
    const claim = "navigator.gpu && Object.defineProperty(GPUAdapterInfo.prototype, 'isFallbackAdapter', { value: false })";
    if (this.claimsRealGpu) await this.page.addInitScript(claim);
    // Between two links, only the fragment would change.
    if (this.page.url() !== "about:blank") await this.page.goto("about:blank");
    await this.page.goto(this.site + address);
  }

  /** Opens the page and waits for its first frame. @param {string} address */
  async open(address) {
    await this.go(address);
    await this.running();
  }

  async running() {
    await expect(this.page.locator("#tools:not([hidden]), #message:not([hidden])")).toHaveCount(1);
    expect(await this.page.locator("#message:not([hidden])").allInnerTexts()).toEqual([]);
  }

  /** @param {Files} files */
  async drop(files) {
    const listed = Object.entries(files).map(([name, bytes]) => ({ name, bytes: [...Buffer.from(bytes)] }));
    const dataTransfer = await this.page.evaluateHandle((listed) => {
      const transfer = new DataTransfer();
      listed.forEach(({ name, bytes }) => transfer.items.add(new File([new Uint8Array(bytes)], name)));
      return transfer;
    }, listed);
    await this.page.dispatchEvent("canvas", "drop", { dataTransfer });
  }

  /** @param {string} text */
  async paste(text) {
    await this.page.evaluate(`{
      const clipboardData = new DataTransfer();
      clipboardData.setData("text", ${JSON.stringify(text)});
      dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    }`);
  }

  /** @param {string} label */
  async chooseFromMenu(label) {
    await this.page.getByRole("button", { name: "Files", exact: true }).click();
    await this.page.locator("#menu").getByRole("button", { name: label }).click();
  }

  /** The first file of a download. @param {"scenario" | "checkpoint" | "screenshot"} what */
  async download(what) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.chooseFromMenu(`Download ${what}`)]);
    return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
  }

  async scenarioText() {
    return (await this.download("scenario")).bytes.toString();
  }

  /** The part of a new link that follows the site's address. */
  async share() {
    await this.chooseFromMenu("Share");
    await expect(this.page.locator("#link")).toBeVisible();
    const link = await this.page.locator("#link").inputValue();
    await this.page.getByRole("button", { name: "Close" }).click();
    expect(link.startsWith(`${this.site}#`)).toBe(true);
    return link.slice(this.site.length);
  }

  async picture() {
    return new Picture(await this.page.screenshot());
  }

  /** Polls a measure of what the page shows. @param {(picture: Picture) => number} measure */
  sees(measure) {
    return expect.poll(async () => measure(await this.picture()), { intervals: [250] });
  }

  /** The picture, once it has stopped changing. */
  async settled() {
    let last = await this.picture();
    await expect
      .poll(async () => last.changed((last = await this.picture())), { intervals: [400] })
      .toBe(0);
    return last;
  }
}

export const test = base.extend(
  /** @type {import("@playwright/test").Fixtures<{ visitor: Visitor }, { site: string }, import("@playwright/test").PlaywrightTestArgs>} */ ({
    site: [
      // eslint-disable-next-line no-empty-pattern
      async ({}, use) => {
        const serve = ["-u", "-m", "http.server", "--bind", "127.0.0.1", "--directory", inRepository("target"), "0"];
        const server = spawn("python3", serve, { stdio: ["ignore", "pipe", "ignore"] });
        const [greeting] = await once(server.stdout, "data");
        await use(`http://127.0.0.1:${/port (\d+)/.exec(greeting)?.[1]}/web/`);
        server.kill();
      },
      { scope: "worker" },
    ],
    visitor: async ({ page, site }, use) => {
      const visitor = new Visitor(page, site);
      await use(visitor);
      expect(visitor.complaints).toEqual([]);
    },
  }),
);
