import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";

import { CUSTOM, EAST, link, LOOSE } from "./scenes.js";
import { expect, inRepository, test, Visitor } from "./site.js";

test("a shared link opens the same scenario in a fresh browser", async ({ visitor, page, playwright, launchOptions }) => {
  await visitor.open(link("loose", `seed = 77\n${LOOSE}`));
  await page.keyboard.press("Space");
  await page.mouse.move(120, 120);
  await page.mouse.down();
  await page.mouse.move(160, 90);
  await page.mouse.up();
  // This key unfolds the panel, which would take the drag if that came later.
  await page.keyboard.press("ArrowRight");
  await expect.poll(() => visitor.scenarioText()).not.toMatch(/look_at = \[0, 0, 0\]|pull = 0 #/);
  const [text, shared] = [await visitor.scenarioText(), await visitor.share()];
  expect(text).toMatch(/^seed = 77\n[^]*\npull = 0\.\d+ # toward/);

  const fresh = await playwright.chromium.launch(launchOptions);
  const friend = new Visitor(await fresh.newPage({ viewport: page.viewportSize() }), visitor.site);
  await friend.open(shared);
  await expect(friend.page).toHaveTitle(/^Driftwing: loose/);
  expect(await friend.scenarioText()).toBe(text);
  expect(friend.complaints).toEqual([]);
  await fresh.close();
});

/** The fixture was made by the first release with links. Never make it again. */
test("a link of version 1 opens, and asks before its WGSL runs", async ({ visitor, page }) => {
  await page.addInitScript(`const request = GPUAdapter.prototype.requestDevice;
    GPUAdapter.prototype.requestDevice = function (wish) { window.hasDevice = true; return request.call(this, wish); }`);
  await visitor.go(readFileSync(inRepository("crates/web/tests/fixtures/link-v1.txt"), "utf8").trim());
  await expect(page.getByRole("alert")).toContainText(EAST);
  expect(await page.evaluate("window.hasDevice")).toBeUndefined();
  await page.getByRole("button", { name: "Run it", exact: true }).click();
  await visitor.running();
  await expect(page).toHaveTitle(/^Driftwing: east/);
  await visitor.sees((picture) => picture.shareNear(172, 120, 30)).toBeGreaterThan(0.9);
});

test("a link that cannot open gets a message, and its text stays text", async ({ visitor, page }) => {
  const good = link("loose", LOOSE);
  const markup = "<img src=x><b>bold</b>";
  const cases = [
    [good.slice(0, -9), "damaged or cut off"],
    [`${good.slice(0, 60)}${good[60] === "A" ? "B" : "A"}${good.slice(61)}`, "damaged or cut off"],
    ["#what", "damaged or cut off"],
    [good.replace("v1", "v2"), "version 2"],
    [link("long", randomBytes(160_000).toString("base64")), "limit of 200,000 characters"],
    [link("large", " ".repeat(50 << 20)), "limit of 4 MiB"],
    [link("wrong", `"${markup}" = 1\n${LOOSE}`), markup],
    [link("lacking", CUSTOM), "`rules/east.wgsl` is not among the scenario's files"],
    [link("code", CUSTOM.replace("}]", ", enabled = false }]"), { "rules/east.wgsl": `// ${markup}\n${EAST}` }), markup],
    ["?scenario=dessert", "did you mean `desert`"],
    ["?agents=many", "agents takes a whole number"],
  ];
  for (const [address, message] of cases) {
    await visitor.go(address);
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(page.locator("#message img, #message b")).toHaveCount(0);
    await expect(page).toHaveTitle(/^Driftwing/);
  }
});
