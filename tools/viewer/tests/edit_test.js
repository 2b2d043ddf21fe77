import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import test from "node:test";
import { textOf, type } from "./editing.js";
import {
  Bench,
  clickAt,
  drag,
  eventually,
  painted,
  reading,
  screenshot,
  sharedBrowser,
  shows,
  until,
} from "./harness.js";

const browser = await sharedBrowser();

const YARD = `# A shed in a field.
map = "open"  # flat

[[building]]
points = [[4, -4], [14, -4], [14, 6], [4, 6]]
`;

test("edit, undo, preview, save and run the result", async (t) => {
  const bench = new Bench(t, browser);
  bench.write("yard.toml", YARD);
  const page = await bench.open(await bench.start("edit", "yard.toml"));
  const press = (key) => page.keyboard.press(key);

  // The first point makes its route, and a drag gives it a facing.
  await drag(page, [-10, -10], [-10, -2]);
  await painted(page, [-10, -7.5], "#ffffff");
  await clickAt(page, [0, -10]);
  await clickAt(page, [0, 10]);
  await painted(page, [0, -4], "#f0262f");
  await painted(page, [0.45, 10], "#ffd23f", 0);

  // One that is put on a connection goes between its ends. Inside the shed it has no footing, and by its wall it has.
  await clickAt(page, [0, 3]);
  await drag(page, [0, 3], [9, 1]);
  await painted(page, [9, 1], "#ff00ff");
  await shows(page.locator("#panel .bad"), /^Line \d+: point 2 of route "route_1" is more than 2 m/);
  await press("Enter");
  await shows(page.locator("#toast"), /cannot run/);
  await type(page, "x (m)", "5.4");
  await painted(page, [4.2, 1], "#00e5ff");
  await shows(reading(page, "mistakes"), /^0$/);
  await screenshot(page, "footing");

  await clickAt(page, [5.4, 1]);
  await press("]");
  assert.match(await textOf(page), /5\.4, [\d.]+\] \},\n\]/);
  await press("Delete");
  await type(page, "wait (s)", "1.5");
  await page.getByLabel("mode").selectOption("ping_pong");
  await page.getByLabel("colour").fill("#2244ff");
  await page.getByLabel("spline").check();
  await type(page, "name", "<img src=x onerror=alert(1)>");
  assert.equal(await page.locator("#panel img").count(), 0);
  await shows(page.locator("#panel .item"), /^<img src=x onerror=alert\(1\)> · 3$/);
  await type(page, "name", "round");
  await painted(page, [0.45, 10], "#2244ff", 0);

  await press("g");
  await clickAt(page, [-14, -14]);
  await shows(page.locator("#form p"), /starts at point 0 of round/);
  const offered = await page
    .locator("#form label")
    .evaluateAll((labels) => labels.map((label) => label.firstChild.textContent));
  assert.deepEqual(offered.slice(6), ["route", "when occupied", "speed (m/s)", "flying"]);
  await press("s");
  await drag(page, [-14, 12], [-14, 18]);
  await painted(page, [-14, 7.5], "#ff9d2e");
  await screenshot(page, "edit");

  const finished = await textOf(page);
  const [undo, redo] = ["Undo", "Redo"].map((name) => page.getByRole("button", { name }));
  while (await undo.isEnabled()) await press("Control+z");
  assert.equal(await textOf(page), YARD);
  while (await redo.isEnabled()) await press("Control+Shift+Z");
  assert.equal(await textOf(page), finished);

  await press("Enter");
  await until(page, () => globalThis.stage.crowd.figures.some(({ prefab, x }) => prefab === "guard" && x > -13));
  await press("Enter");
  assert.equal(bench.read("yard.toml"), YARD);

  await press("Control+s");
  await shows(reading(page, "file"), /^saved$/);
  assert.equal(bench.read("yard.toml"), finished);
  assert.ok(finished.startsWith(YARD));
  assert.match(finished, /facing = 90 \}[^]*wait = 1\.5 \}[^]*line_patrol = \{ angle = 90, distance = 6 \}/);
  const acts = bench
    .run("run", "yard.toml", "--ticks", "2100", "--trace", "-", "--trace-every", "2100")
    .trim()
    .split("\n")
    .flatMap((line) => JSON.parse(line).acts);
  assert.deepEqual(
    acts
      .filter(({ act }) => act === "arrive")
      .slice(0, 5)
      .map(({ point }) => point),
    [0, 1, 2, 1, 0],
  );

  await page.locator("#panel .item").click();
  await page.getByLabel("draw").uncheck();
  await painted(page, [0.45, 10], "#a3bb88", 0);
});

test("a platform is placed over the navigation mesh, and shuttles along its beat", async (t) => {
  const bench = new Bench(t, browser);
  bench.write("yard.toml", YARD);
  const page = await bench.open(await bench.start("edit", "yard.toml"));
  // The mesh's lines are thinner than a pixel, so they only tint what is under them.
  const violetPixels = () =>
    page.evaluate(() => {
      const { pen, canvas } = globalThis.stage;
      const { data } = pen.getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((red, i) => i % 4 === 0 && data[i + 2] > Math.max(red, data[i + 1]) + 30).length;
    });
  await painted(page, [-10, -10], "#a3bb88", 0);
  assert.equal(await violetPixels(), 0);
  await page.keyboard.press("m");
  await eventually("the mesh was drawn", async () => (await violetPixels()) > 200);

  await page.keyboard.press("b");
  await drag(page, [-10, 0], [-10, 5]);
  await painted(page, [-10, -4], "#ff9d2e");
  await screenshot(page, "platform");
  await page.keyboard.press("Control+s");
  await eventually("it was saved", () => bench.read("yard.toml").includes("distance = 5"));
  const northings = bench
    .run("run", "yard.toml", "--ticks", "600", "--trace", "-", "--trace-every", "3")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).entities.find(({ prefab }) => prefab === "platform").pos[1]);
  assert.deepEqual([Math.min(...northings), Math.max(...northings)].map(Math.round), [-5, 5]);
});

test("a saved file keeps its encoding, its marks and its final Ctrl-Z", async (t) => {
  const bench = new Bench(t, browser);
  const text = `${YARD}# Zoë's 🐕\n`;
  const forms = [
    { name: "little.toml", start: `\ufeff${text}\ufeff# Joined on.\n`, end: "", order: (bytes) => bytes },
    { name: "big.toml", start: text, end: "\x1a", order: (bytes) => bytes.swap16() },
  ];
  for (const { name, start, end, order } of forms) {
    bench.write(name, order(Buffer.from(start + end, "utf16le")));
    const page = await bench.open(await bench.start("edit", name));
    await clickAt(page, [-5, -5]);
    await shows(reading(page, "file"), /unsaved/);
    await page.keyboard.press("Control+s");
    await shows(reading(page, "file"), /^saved$/);
    const edited = Buffer.from(await textOf(page), "latin1").toString();
    assert.match(edited, /\[\[route\]\]/);
    assert.ok(edited.startsWith(start));
    assert.deepEqual(bench.read(name, null), order(Buffer.from(edited + end, "utf16le")));
  }
});

test("unsaved work is neither written over another's nor dropped unasked", async (t) => {
  const bench = new Bench(t, browser);
  bench.write("yard.toml", YARD);
  const editor = await bench.start("edit", "yard.toml");
  const page = await bench.open(editor);
  await clickAt(page, [-5, -5]);
  await shows(reading(page, "file"), /unsaved/);

  bench.write("yard.toml", `${YARD}# Somebody else's line.\n`);
  await page.keyboard.press("Control+s");
  await shows(page.locator("#notice"), /^Not saved: the file has changed on disk/);
  await shows(page.locator("#filing button"), /^Mine/);
  await page.waitForFunction(() => globalThis.stage.mode.checker.isCurrent);
  assert.equal(bench.read("yard.toml"), `${YARD}# Somebody else's line.\n`);
  assert.deepEqual(
    readdirSync(bench.folder).filter((name) => name.startsWith("yard")),
    ["yard.toml"],
  );

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Download" }).click(),
  ]);
  await download.saveAs(bench.path("copy.toml"));
  assert.equal(bench.read("copy.toml"), await textOf(page));

  const [dialog] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
  assert.equal(dialog.type(), "beforeunload");
  await dialog.dismiss();

  const interruptedAt = Date.now();
  editor.child.kill("SIGINT");
  await eventually("it warned", () => editor.log.includes("unsaved work"));
  assert.equal(editor.child.exitCode, null);
  await page.getByRole("button", { name: "The file's" }).click();
  assert.deepEqual(await editor.ended, [0, null]);
  assert.ok(Date.now() - interruptedAt < 60_000, "with nothing unsaved, it need not wait out its minute");
});

test("what cannot be shown is refused on the command line, with its cause", (t) => {
  const bench = new Bench(t);
  bench.write("bad.toml", "map = open\n");
  for (const [words, cause] of [
    [["edit", "bad.toml"], /bad\.toml:1:\d+: not a valid TOML/],
    [["edit", "nowhere/new.toml"], /folder does not exist/],
    [["view", "bad.toml"], /not a .*recording/],
    [["view", "."], /holds no evidence/],
    [["view"], /either a recording or --connect/],
    [["view", "--connect", "7777"], /is not HOST:PORT/],
    [["edit", "new.toml", "--http", "0.0.0.0:0"], /needs --http-secret-file/],
  ])
    assert.throws(() => bench.run(...words), { status: 2, stderr: cause });
});
