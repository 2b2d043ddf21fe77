// An act is drawn from its age alone, so a paused or scrubbed recording shows it as it was.

/** @import {Act, Point} from "../types.js" */
/** @import {Stage} from "../stage.js" */
import { bearing, stepFrom } from "../geometry.js";
import { sizeAt } from "./crowd.js";
import { disc, edgedLine, label, line, outline, ring } from "./pen.js";

/** @type {Record<string, string>} */
const WORDS = {
  talk: "Hello!",
  search: "searches",
  wake: "Wake up!",
  knock_out: "Thud!",
  crash: "Crash!",
  horn: "Beep!",
  task_failed: "task failed",
};
const SPEECH = { up: 30, plate: "#fff", ink: "#222", tail: true };
const REWOUND = "#35e0ff";

/** @param {Stage} stage @param {Act} act @param {number} age */
function drawBark({ pen, camera, crowd }, act, age) {
  const dog = crowd.find(act.by);
  const [x, y] = dog?.at ?? act.at;
  const size = sizeAt(camera);
  for (const wave of [0, 1, 2]) {
    pen.beginPath();
    pen.arc(x, y, (0.7 + wave * 0.2 + age * 0.5) * size, (dog?.facing ?? 0) - 0.5, (dog?.facing ?? 0) + 0.5);
    outline(pen, "#fff", 2 / camera.scale);
  }
  if (camera.scale < 4) return;
  const style = { up: 0.45 * size * camera.scale + 18, plate: "#fff", ink: "#7a3d06", size: 14, tail: true };
  label(pen, camera, [x, y], act.cause === "yelp" ? "Yelp!" : "Woof!", style);
}

/** Where the shooter saw a body, and where it really was. @param {Stage} stage @param {Act} act */
function drawRewound({ pen, camera, crowd }, act) {
  const pixel = 1 / camera.scale;
  const radius = Math.max(crowd.find(act.target)?.radius ?? 0.25, 4 * pixel);
  disc(pen, ...act.at, radius, `${REWOUND}70`);
  outline(pen, REWOUND, 2 * pixel);
  if (act.now) line(pen, [act.at, act.now], REWOUND, 1.5 * pixel);
  const text = `rewound ${Math.round((act.seconds ?? 0) * 1000)} ms`;
  if (camera.scale >= 10) label(pen, camera, act.at, text, { up: -22, ink: REWOUND });
}

/** @param {Stage} stage @param {Act} act @param {number} age in seconds, up to one */
function drawAct(stage, act, age) {
  const { pen, camera, crowd } = stage;
  const pixel = 1 / camera.scale;
  /** @type {Point} */
  const victim = crowd.find(act.target)?.at ?? act.at;
  const muzzle = act.to ? stepFrom(act.at, bearing(act.at, act.to), 0.6 * sizeAt(camera)) : act.at;
  if (act.act === "bark") drawBark(stage, act, age);
  if (act.act === "rewound") drawRewound(stage, act);
  if (act.act === "shot" && act.to) edgedLine(pen, [muzzle, act.to], "#ffe98a", Math.max(2.5 - 3 * age, 1) * pixel);
  if (act.act === "shot" && age < 0.12) disc(pen, ...muzzle, 0.3, "#fff3b0d0");
  if (act.act === "hit" || act.act === "death") ring(pen, victim, 0.4 + age, "#ff4040", 2 * pixel);
  if (camera.scale < 8) return;
  if (act.act === "hit" && act.damage) {
    label(pen, camera, victim, `−${Math.round(act.damage)}`, { up: 24 + age * 60, plate: "#d42a2a" });
  }
  if (Object.hasOwn(WORDS, act.act)) label(pen, camera, crowd.find(act.by)?.at ?? act.at, WORDS[act.act], SPEECH);
}

/** @param {Stage} stage */
export function drawActs(stage) {
  for (const act of stage.frame?.acts ?? []) {
    const age = (stage.crowd.tick - act.tick) / stage.hello.tick_rate;
    // The player's own acts are shown at once, though the others are drawn a little in the past.
    if ((age < 0 && act.by !== stage.own) || age >= 1) continue;
    stage.pen.globalAlpha = Math.min(1, 4 * (1 - age));
    drawAct(stage, act, Math.max(age, 0));
  }
  stage.pen.globalAlpha = 1;
}
