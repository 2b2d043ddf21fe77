// All that is drawn over the map, from the ground up.

/** @import {Stage} from "../stage.js" */
/** @import {Figure} from "../crowd.js" */
import { bearing, between, distance, stepFrom } from "../geometry.js";
import { overlap, pointOf } from "../map/shapes.js";
import { drawActs } from "./acts.js";
import { drawCrowd, sizeAt } from "./crowd.js";
import { KIND_COLOURS } from "./figures.js";
import { OUTLINE, disc, edgedLine, label, line, outline, ring } from "./pen.js";
import { drawBeat, drawRoute } from "./routes.js";

/** @type {Record<string, string>} */
const LIGHTS = { r: "#ff4b47", g: "#3fe07c", a: "#ffb62e" };

const MARKER = "#ffd23f";

/** Signals and gates. @param {Stage} stage */
function drawFixtures({ pen, camera, shapes, frame, crowd }) {
  if (camera.scale < 2.5) return;
  const view = camera.view(6);
  const openGates = crowd.figures.filter((figure) => figure.kind === "gate" && figure.activity === "open");
  for (const shape of shapes.live) {
    if (!overlap(shape, view) || shape.level < 0) continue;
    const ends = [pointOf(shape.lines[0], 0), pointOf(shape.lines[0], 1)];
    const light = LIGHTS[frame?.lights[shape.value] ?? ""] ?? "#c9cbd0";
    if (shape.layer === "stop_light") line(pen, ends, light, 0.35);
    if (shape.layer === "stop_light" || (shape.layer === "walk_light" && camera.scale < 6)) continue;
    const isOpen =
      shape.layer === "gateway" && openGates.some((gate) => distance(gate.at, between(ends[0], ends[1], 0.5)) < 0.5);
    for (const [i, end] of ends.entries()) {
      const across = bearing(end, ends[1 - i]);
      if (shape.layer === "walk_light") {
        disc(pen, ...stepFrom(stepFrom(end, across, -0.4), across + Math.PI / 2, 1.8), 0.2, light);
        outline(pen, OUTLINE, 0.1);
        continue;
      }
      const leaf = stepFrom(end, across + (isOpen ? 1.4 - 2.8 * i : 0), distance(ends[0], ends[1]) / 2);
      edgedLine(pen, [end, leaf], isOpen ? "#7fd99a" : "#e2574c", 0.16);
      disc(pen, ...end, 0.22, OUTLINE);
    }
  }
}

/** @param {Stage} stage */
function drawOverlays({ pen, camera, crowd, frame, overlays }) {
  const pixel = 1 / camera.scale;
  for (const { id, detect, lose, target } of (overlays.has("ranges") && frame?.insight?.ranges) || []) {
    const seer = crowd.find(id);
    if (!seer) continue;
    const prey = crowd.find(target);
    const colour = prey ? KIND_COLOURS.enemy : KIND_COLOURS.patroller;
    disc(pen, ...seer.at, detect, `${colour}1c`);
    outline(pen, colour, 1.5 * pixel);
    pen.setLineDash([5 * pixel, 6 * pixel]);
    ring(pen, seer.at, lose, colour, pixel);
    if (prey) line(pen, [seer.at, prey.at], colour, 2 * pixel);
    pen.setLineDash([]);
  }
  if (!overlays.has("routes")) return;
  for (const route of frame?.insight?.routes ?? []) drawRoute(pen, camera, route);
  for (const { at, angle, distance } of frame?.insight?.beats ?? []) if (at) drawBeat(pen, at, angle, distance, pixel);
}

/** How far a figure's picture reaches. @param {Stage} stage @param {Figure} figure */
export const reachOf = ({ camera }, figure) =>
  Math.max(
    figure.halfLength * 1.2,
    (figure.kind === "dog" ? 3.9 : 2) * figure.radius * (figure.halfLength ? 0.7 : sizeAt(camera)),
    9 / camera.scale,
  );

/** @param {Stage} stage @param {Figure[]} dogs */
function drawLabels(stage, dogs) {
  const { pen, camera, crowd } = stage;
  const below = -(0.62 * sizeAt(camera) * camera.scale + 10);
  if (camera.scale >= 12 && dogs.length <= 60) {
    // Among many dogs, a lead says "heel" well enough.
    const told = dogs.filter(({ activity }) => activity !== "heel" || dogs.length <= 6);
    const apart = told.filter((dog, i) =>
      told.slice(0, i).every((other) => distance(dog.at, other.at) * camera.scale > 30),
    );
    for (const dog of apart)
      label(pen, camera, dog.at, dog.activity, { up: below, plate: "#f5a53a", ink: "#2b1a02", size: 10 });
  }
  for (const { id, name } of camera.scale >= 6 ? stage.names : []) {
    const figure = crowd.find(id);
    if (figure && name && figure.kind !== "gate") label(pen, camera, figure.at, name, { up: -below });
  }
}

/** Where the game sends the player. From afar, only its direction is shown. @param {Stage} stage */
function drawMarker({ pen, camera, frame, crowd, own }) {
  const read = (/** @type {string} */ field) =>
    JSON.parse(frame?.link?.own?.find(([component, name]) => component === "marker" && name === field)?.[2] ?? "null");
  const [at, self] = [read("at"), crowd.find(own)?.at];
  if (!at || !self) return;
  ring(pen, at, 1.5, MARKER, 3 / camera.scale);
  const away = distance(self, at);
  const reach = (Math.min(camera.width, camera.height) * 0.38) / camera.scale;
  const text = `${read("text") ?? ""} ${Math.round(away)} m`;
  label(pen, camera, stepFrom(self, bearing(self, at), Math.min(away, reach)), text, {
    up: 16,
    plate: MARKER,
    ink: "#2b1a02",
    tail: true,
  });
}

/** @param {Stage} stage */
export function drawScene(stage) {
  const { pen, camera, crowd } = stage;
  camera.aim(pen);
  pen.lineJoin = pen.lineCap = "round";
  drawFixtures(stage);
  drawOverlays(stage);
  for (const [id, colour] of [
    [stage.own, KIND_COLOURS.player],
    [stage.chosen, "#ffffff"],
  ]) {
    const figure = crowd.find(id);
    if (!figure) continue;
    disc(pen, ...figure.at, reachOf(stage, figure), `${colour}40`);
    outline(pen, colour, 2 / camera.scale);
  }
  const { dogs, count } = drawCrowd(pen, camera, crowd, crowd.tick / stage.hello.tick_rate);
  stage.inView = count;
  drawLabels(stage, dogs);
  drawMarker(stage);
  drawActs(stage);
}
