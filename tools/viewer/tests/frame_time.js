// Measures what a frame costs the page with a crowd in view: node tools/viewer/tests/frame_time.js
// It counts the CPU time of the page's thread, which with no GPU also fills every pixel.

import { Bench, launchBrowser, until } from "./harness.js";

const FRAMES = 240;
const CROWD = { pedestrians: 3600, dog_walkers: 500, strays: 150, cars: 250, patrollers: 50 };

const browser = await launchBrowser();
let finish;
const bench = new Bench({ after: (hook) => (finish = hook) }, browser);
try {
  const settings = Object.entries(CROWD).flatMap(([kind, count]) => ["--set", `population.${kind}=${count}`]);
  const server = await bench.start("serve", "--listen", "127.0.0.1:0", "--set", "city.blocks=[7,4]", ...settings);
  const page = await bench.open(server, { viewport: { width: 1920, height: 1080 } });
  await until(page, () => globalThis.stage.followed !== "");
  await page.keyboard.press("Home");
  await until(page, () => globalThis.stage.inView >= 5000);

  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const read = async () =>
    Object.fromEntries((await devtools.send("Performance.getMetrics")).metrics.map(({ name, value }) => [name, value]));
  const before = await read();
  const inView = await page.evaluate(async (frames) => {
    for (let i = 0; i < frames; i++) {
      globalThis.stage.stale = true;
      await new Promise(requestAnimationFrame);
    }
    return globalThis.stage.inView;
  }, FRAMES);
  const after = await read();
  const perFrame = (name) => (((after[name] - before[name]) * 1000) / FRAMES).toFixed(1);
  console.log(
    `${inView} in view: ${perFrame("TaskDuration")} ms of CPU a frame, ${perFrame("ScriptDuration")} in script`,
  );
} finally {
  await finish();
  await browser.close();
}
