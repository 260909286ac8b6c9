import { existsSync, readdirSync, readFileSync } from "node:fs";

import { expect, inRepository, test } from "./site.js";

const FILES = readdirSync(inRepository("assets/scenarios")).filter((file) => file.endsWith(".toml"));
/** Enough for the kernels of large flocks. */
const MOST_OF_A_SPECIES = 600;

// One page runs them all, because most of a start goes into compiling the renderer. The other tests run the kernels
// that software adapters get.
test("every built-in scenario starts, with a real GPU's kernels", async ({ visitor, page }) => {
  test.slow();
  await page.setViewportSize({ width: 200, height: 240 });
  await visitor.claimRealGpu();
  await visitor.open("?scenario=vicsek&agents=50");
  await page.keyboard.press("Space");
  await expect(page).toHaveTitle("Driftwing: vicsek (paused)");
  await expect(page.locator("canvas")).toBeFocused();

  for (const file of FILES) {
    const name = file.slice(0, -".toml".length);
    await test.step(name, async () => {
      const text = readFileSync(inRepository(`assets/scenarios/${file}`), "utf8")
        .replace(/^(count|capacity) = ([\d_]+)/gm, (_, key, count) => {
          return `${key} = ${Math.min(Number(count.replaceAll("_", "")), MOST_OF_A_SPECIES)}`;
        })
        .replace(/^warm_up = .*/m, "warm_up = 2");
      const folder = inRepository(`assets/scenarios/${name}`);
      const named = existsSync(folder) ? readdirSync(folder).map((it) => [it, readFileSync(`${folder}/${it}`)]) : [];
      await visitor.drop({ [file]: text, ...Object.fromEntries(named) });
      await expect(page).toHaveTitle(new RegExp(`^Driftwing: (${name} \\(paused\\)|stopped)$`));
      await visitor.running();
      await page.keyboard.press(".");
      // A checkpoint arrives only after all the work before it has been checked and done.
      const stepped = new RegExp(`^${name}-[1-9]\\d*\\.ckpt$`);
      await expect.poll(async () => (await visitor.download("checkpoint")).name).toMatch(stepped);
      await visitor.running();
      expect(visitor.complaints).toEqual([]);
    });
  }
});
