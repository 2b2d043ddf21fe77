// The editor loses no work, and changes nothing but what is meant.

import assert from "node:assert/strict";
import test from "node:test";
import { checked, field, lookAt, openEditor, press, textOf, type } from "./editing.js";
import { Bench, eventually, exposeStage, reading, screenshot, sharedBrowser, shows } from "./harness.js";

const browser = await sharedBrowser();

const YARD = `map = "open"

[route]
name = "yard"
points = [{ at = [-10, 0] }, { at = [10, 0] }]

[entity]
prefab = "guard"
name = "ann"
at = [0, -8]
route_patrol.route = "yard"

[[event]]
do = "route_mode"
route = "yard"
mode = "reverse"

[[event]]
do = "spawn"
prefab = "pedestrian"
name = "bob"

[[event]]
do = "follow"
entity = "bob"
target = "ann"
`;

const click = (page, name) => page.getByRole("button", { name, exact: true }).click();

async function recovered(page) {
  await exposeStage(page);
  await page.evaluate(() => globalThis.stage.mode.filing.recovered);
}

async function reload(page) {
  // A read waits for the writes before it.
  await page.evaluate(async () => (await import("/edit/shelf.js")).shelved(""));
  page.once("dialog", (dialog) => dialog.accept());
  await page.reload();
  await recovered(page);
}

/** With SIGKILL, which asks nothing. Gives a way to start it again at the same address. */
async function stop(bench, program) {
  program.child.kill("SIGKILL");
  await program.ended;
  return (file = "a.toml") => bench.spawn("edit", file, "--http", program.http);
}

test("a new route may begin on an old one and cross it", async (t) => {
  const { page } = await openEditor(t, browser, YARD);
  await lookAt(page, [0, 0], 16);
  await click(page, "New route");
  for (const at of [
    [-4, 0],
    [0, 8],
    [5, 0],
    [10, 0],
  ])
    await press(page, at);
  assert.deepEqual(await page.locator("#panel .item").allTextContents(), ["yard · 2", "route_2 · 4"]);
  await checked(page);
});

test("names follow a renaming, and a deletion says what went with it", async (t) => {
  const { page } = await openEditor(t, browser, YARD);
  await lookAt(page, [0, 0], 16);
  await press(page, [0, -8]);
  await type(page, "name", "bea");
  await page.locator("#panel .item").click();
  await type(page, "name", "lawn");
  assert.equal(await textOf(page), YARD.replaceAll('"ann"', '"bea"').replaceAll('"yard"', '"lawn"'));
  await click(page, "Delete route");
  await shows(page.locator("#filing"), /1 use of it by a patroller became “none”\. 1 event that needed it went too/);
  await checked(page);
});

test("a guard that took a deleted route as the nearest is left with none", async (t) => {
  const guards = [-8, 28].map((y) => `[[entity]]\nprefab = "guard"\nat = [0, ${y}]\n`);
  const routes = [0, 20].map((y) => `[[route]]\npoints = [{ at = [0, ${y}] }]\n`);
  const { page } = await openEditor(t, browser, ['map = "open"\n', ...routes, ...guards].join(""));
  await checked(page);
  await page.locator("#panel .item").first().click();
  await click(page, "Delete route");
  await shows(page.locator("#filing"), /^Deleted\. 1 patroller that took it as the nearest will have “none”\. Undo/);
  await checked(page);
  const taken = await page.evaluate(() => {
    const { draft, survey } = globalThis.stage.mode;
    return draft.plan.entities.map((entity) => survey.startOf(entity)?.route ?? entity.route);
  });
  assert.deepEqual(taken, ["none", "route 2"]);
});

test("a new name reaches the fields and commands of a game's script", async (t) => {
  const bench = new Bench(t, browser);
  bench.write(
    "rules.lua",
    `game.component("grudge", { foe = "entity" })\ngame.command("taunt", { victim = "entity" }, function() end)`,
  );
  const grudging = YARD.replace('"bob"\n', '"bob"\ngrudge.foe = "ann"\n');
  const text = `scripts = ["rules.lua"]\n${grudging}[[event]]\ndo = "taunt"\nvictim = "ann"\n`;
  bench.write("a.toml", text);
  const page = await bench.open(await bench.start("edit", "a.toml"));
  await lookAt(page, [0, 0], 16);
  await press(page, [0, -8]);
  await type(page, "name", "bea");
  assert.equal(await textOf(page), text.replaceAll('"ann"', '"bea"'));
  await checked(page);
});

test("a route that dangles is a mistake in the editor and to check, and still runs", async (t) => {
  const { bench, page } = await openEditor(
    t,
    browser,
    `${YARD}[[event]]\ndo = "route_assign"\nentity = "ann"\nroute = "Yard"\n`,
  );
  await shows(page.locator("#panel .bad"), /^Line 30: unknown route "Yard"; the nearest is "yard"$/);
  await page.keyboard.press("Control+s");
  await shows(page.locator("#toast"), /^Saved, but with 1 mistake\.$/);
  assert.throws(() => bench.run("check", "a.toml"), { status: 2, stderr: /a\.toml:30:1: unknown route "Yard"/ });
  assert.match(bench.run("run", "a.toml", "--ticks", "1"), /^1 ticks?/);
});

test("what is typed and refused stays, with its reason, and holds up saving", async (t) => {
  const { bench, page } = await openEditor(t, browser, YARD);
  await lookAt(page, [0, 0], 16);
  await press(page, [-10, 0]);
  for (const [label, typed, reason] of [
    ["facing (°)", "999", /facing must be a number from -360 to 360/],
    ["wait (s)", "soon", /wait must be a number .* or “forever”/],
    ["x (m)", "", /x must be a number/],
    ["level", "1.5", /whole number/],
    ["elevation (m)", "3", /no effect on a flat map/],
    ["stop if flag", "é".repeat(33), /64 bytes/],
    ["name", "none", /cannot be “nearest” or “none”/],
  ]) {
    await field(page, label).fill(typed);
    await page.keyboard.press("Control+s");
    await shows(page.locator("#notice"), new RegExp(`^Not saved: .*${reason.source}`));
    await shows(page.locator("#form small"), reason);
    assert.equal(await field(page, label).inputValue(), typed);
    await click(page, "Withdraw it");
  }
  assert.equal(await textOf(page), YARD);

  // It goes with its point, and outlasts another selection.
  await type(page, "radius (m)", "-1");
  await page.keyboard.press("]");
  await press(page, [0, -8]);
  await checked(page, 1);
  await page.locator("#panel .fault").click();
  await shows(page.locator("#form h2"), /^Point 1$/);
  assert.equal(await field(page, "radius (m)").inputValue(), "-1");
  await screenshot(page, "edit-refused");
  await field(page, "radius (m)").fill("1,5");
  await page.keyboard.press("Control+s");
  await shows(page.locator("#toast"), /^Saved\.$/);
  assert.match(bench.read("a.toml"), /\{ at = \[-10, 0\], radius = 1\.5 \}\]/);
});

test("unsaved work outlasts a reload, and is not saved over a file that changed meanwhile", async (t) => {
  const { bench, page } = await openEditor(t, browser, YARD);
  await lookAt(page, [0, 0], 16);
  await press(page, [10, 0], [10, 6]);
  await checked(page);
  const work = await textOf(page);
  await reload(page);
  assert.equal(await textOf(page), work);
  await shows(page.locator("#filing"), /unsaved work is back/);

  bench.write("a.toml", `${YARD}# Another's line.\n`);
  await reload(page);
  await page.keyboard.press("Control+s");
  await shows(page.locator("#notice"), /^Not saved: the file has changed on disk/);
  await click(page, "The file's");
  assert.equal(await textOf(page), bench.read("a.toml"));
  await page.keyboard.press("Control+z");
  await page.keyboard.press("Control+s");
  await shows(reading(page, "file"), /^saved$/);
  assert.equal(bench.read("a.toml"), work);
  await reload(page);
  assert.equal(await page.locator("#filing").textContent(), "");
});

test("a page outlasts a file that another has broken, and offers the choice once that is mended", async (t) => {
  const { bench, page } = await openEditor(t, browser, YARD);
  await lookAt(page, [0, 0], 16);
  await press(page, [10, 0], [10, 6]);
  await checked(page);
  const work = await textOf(page);

  bench.write("a.toml", `map = "absent.glb"\n`);
  await page.keyboard.press("Control+s");
  await shows(page.locator("#notice"), /^Not saved: .*no longer opens .*absent\.glb/);
  bench.write("a.toml", `${YARD}# Another's line.\n`);
  await page.keyboard.press("Control+s");
  await click(page, "Mine, to save over it");
  await page.keyboard.press("Control+s");
  await shows(reading(page, "file"), /^saved$/);
  assert.equal(bench.read("a.toml"), work);
});

test("two tabs keep their own unsaved work, and a new tab finds that of a closed one", async (t) => {
  const { page: first } = await openEditor(t, browser, YARD);
  const openTab = async () => {
    const tab = await first.context().newPage();
    await tab.goto(first.url());
    await recovered(tab);
    return tab;
  };
  const rename = async (tab, name) => {
    await tab.locator("#panel .item").click();
    await type(tab, "name", name);
  };
  const shelfHolds = (...names) =>
    eventually(`the shelf held ${names}`, async () => {
      const all = await first.evaluate(async () => {
        return (await import("/edit/shelf.js")).shelved(globalThis.stage.hello.file);
      });
      return String(all.map(({ text }) => /name = "(\w+)"/.exec(text)[1]).sort()) === String(names);
    });
  await rename(first, "lawn");
  await shelfHolds("lawn");
  const second = await openTab();
  await rename(second, "moat");
  await shelfHolds("lawn", "moat");
  await reload(first);
  assert.equal(await textOf(first), YARD.replaceAll("yard", "lawn"));

  await second.close();
  await first.keyboard.press("Control+s");
  await shelfHolds("moat");
  const third = await openTab();
  assert.equal(await textOf(third), YARD.replaceAll("yard", "moat"));
  await click(third, "The file's");
  await shelfHolds();
});

test("the page goes on when the program stops, and saves once it is back with the same file", async (t) => {
  const { bench, page, program } = await openEditor(t, browser, YARD);
  await lookAt(page, [0, 0], 16);
  await press(page, [10, 0], [10, 6]);
  const start = await stop(bench, program);
  await shows(page.locator("#notice"), /./);
  assert.doesNotMatch(await page.locator("#notice").textContent(), /reload/i);
  await press(page, [-10, 0], [-10, 6]);
  await page.keyboard.press("Control+s");
  await shows(page.locator("#notice"), /^Not saved: the program is not running/);
  const work = await textOf(page);

  bench.write("other.toml", YARD);
  const other = start("other.toml");
  await shows(page.locator("#filing"), /no longer edits .*a\.toml/);
  await page.keyboard.press("Control+s");
  await shows(page.locator("#notice"), /^Not saved/);
  await stop(bench, other);
  assert.equal(bench.read("other.toml"), YARD);

  const second = start();
  await checked(page);
  await page.keyboard.press("Control+s");
  await eventually("it was saved", () => bench.read("a.toml") === work);
  await shows(reading(page, "file"), /^saved$/);

  await page.keyboard.press("Control+z");
  await stop(bench, second);
  bench.write("a.toml", `${YARD}# Another's line.\n`);
  start();
  await click(page, "Mine, to save over it");
  await page.keyboard.press("Control+s");
  await eventually("it was saved", async () => bench.read("a.toml") === (await textOf(page)));
});
