import { CUSTOM, EAST, link } from "./scenes.js";
import { expect, test } from "./site.js";

const SCENE = `${CUSTOM}\n[scenery]\nfloor = false\nbackground = "#607080"\nlandmarks = false\nteapot = false\n`;
/** WGSL forbids the two pointers to one variable in line 4, and naga does not notice. */
const ALIASED = `fn copy(to: ptr<function, f32>, source: ptr<function, f32>) { *to = *source; }
fn steer(me: Agent) -> Steering {
    var x = -60.0;
    copy(&x, &x);
    return toward(vec3f(x, 0.0, 0.0) - me.position);
}
`;
/** The fills of the editor, of a line with a mistake, and of selected text. */
const [EDITOR, MISTAKE, SELECTED] = [[16, 14, 21], [92, 30, 34], [178, 116, 44]];

test.use({ viewport: { width: 360, height: 360 } });

test("a rule that only the browser refuses gets a message, and the last good one keeps flying", async ({ visitor, page }) => {
  /** @param {number} x */
  const gathersAt = (x) => visitor.sees((picture) => picture.shareNear(x, 180, 45)).toBeGreaterThan(0.9);
  /** @param {number[]} color */
  const area = (color) => visitor.sees((picture) => picture.count(color));
  /** @param {string} wgsl */
  const write = async (wgsl) => {
    await expect(async () => {
      await page.keyboard.press("Control+a");
      expect((await visitor.picture()).count(SELECTED)).toBeGreaterThan(4000);
    }).toPass();
    await visitor.paste(wgsl);
  };

  await test.step("in a link", async () => {
    await visitor.go(link("east", SCENE, { "rules/east.wgsl": ALIASED }));
    await page.getByRole("button", { name: "Run it", exact: true }).click();
    await expect(page.getByRole("status")).toContainText(/east\.wgsl:4: this browser refuses it[^]*switched off/);
    await visitor.running();
  });

  await test.step("in a dropped file", async () => {
    await visitor.drop({ "east.toml": SCENE, "east.wgsl": EAST });
    await expect(page).toHaveURL(/file=east/);
    await visitor.drop({ "east.wgsl": `\n${ALIASED}` });
    await expect(page.getByRole("status")).toContainText("east.wgsl:5: this browser refuses it");
    await page.getByRole("button", { name: "OK" }).click();
    await gathersAt(258);
  });

  await test.step("in the editor", async () => {
    await page.keyboard.press("Space");
    await page.keyboard.press("F2");
    await area(SELECTED).toBeGreaterThan(300);
    await page.mouse.click(232, 79);
    await area(EDITOR).toBeGreaterThan(30_000);
    await page.mouse.click(140, 107);
    await area(EDITOR).toBeGreaterThan(45_000);
    await page.mouse.click(200, 250);
    await write(ALIASED);
    await area(MISTAKE).toBeGreaterThan(2000);
    await write(EAST.replace("60", "-60"));
    // The editor has its whole height again only when there is nothing to say under it.
    await area(EDITOR).toBeGreaterThan(51_000);
    await write(ALIASED);
    await area(MISTAKE).toBeGreaterThan(2000);
  });

  await test.step("after a reload", async () => {
    await page.reload();
    await visitor.running();
    await expect(page.getByRole("status")).not.toContainText("refuses");
    await gathersAt(102);
  });

  await test.step("in edits that a less strict browser stored", async () => {
    await page.evaluate(`import("./storage.js").then((storage) => storage.keepEdits({
      name: "east",
      text: ${JSON.stringify(SCENE)},
      files: new Map([["rules/east.wgsl", new TextEncoder().encode(${JSON.stringify(ALIASED)})]]),
    }))`);
    await page.reload();
    await expect(page.getByRole("status")).toContainText(/east\.wgsl:4: this browser refuses it[^]*switched off/);
    await visitor.running();
  });
});
