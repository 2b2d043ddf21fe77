/** @import {Pen, Point, Route, Stop} from "../types.js" */
/** @import {Camera} from "../camera.js" */
import { bearing, between, distance, stepFrom } from "../geometry.js";
import { OUTLINE, disc, edgedLine, label, line, outline, polygon, ring } from "./pen.js";

export const CONNECTION = "#f0262f";
const PLAIN_COLOUR = "#ffd23f";

/** A colour from a file may be anything. @param {{colour: string}} route */
export const colourOf = ({ colour }) => (CSS.supports("color", colour) ? colour : PLAIN_COLOUR);

/** Whether the last point leads on to the first. @param {Route} route */
const isRing = (route) => route.loop && route.mode !== "ping_pong" && route.points.length > 2;

/**
 * The way from each point to the next. A spline is the Catmull-Rom curve that patrollers follow.
 * @param {Route} route
 * @returns {Point[][]}
 */
export function legsOf(route) {
  const places = route.points.map((stop) => stop.at);
  const count = places.length;
  const place = (/** @type {number} */ i) => places[(i + count) % count];
  /** @type {(i: number, axis: number) => number} */
  const tangent = (i, axis) =>
    isRing(route) || (i > 0 && i < count - 1) ? (place(i + 1)[axis] - place(i - 1)[axis]) / 2 : 0;
  return places.slice(0, isRing(route) ? count : -1).map((from, i) => {
    if (!route.spline) return [from, between(from, place(i + 1), 0.5), place(i + 1)];
    return Array.from({ length: 17 }, (_, step) => {
      const t = step / 16;
      const bend = (/** @type {number} */ axis) =>
        (tangent(i, axis) * (1 - t) - tangent(i + 1, axis) * t) * t * (1 - t);
      const [x, y] = between(from, place(i + 1), t * t * (3 - 2 * t));
      return [x + bend(0), y + bend(1)];
    });
  });
}

/** @type {(pen: Pen, tip: Point, angle: number, size: number, colour: string) => void} */
function arrowhead(pen, tip, angle, size, colour) {
  polygon(pen, colour, stepFrom(tip, angle + 2.65, size), tip, stepFrom(tip, angle - 2.65, size));
}

/**
 * A loop is closed, with arrows one way; back-and-forth is a double line with arrows both ways; any order is dashed.
 * @param {Pen} pen
 * @param {Route} route
 * @param {number} pixel
 */
function drawConnections(pen, route, pixel) {
  const anyOrder = route.mode === "random" || route.shuffle;
  const bothWays = route.mode === "ping_pong";
  for (const leg of legsOf(route)) {
    const middle = (leg.length - 1) / 2;
    const ahead = bearing(leg[middle - 1], leg[middle + 1]);
    pen.setLineDash(anyOrder ? [6 * pixel, 7 * pixel] : []);
    for (const side of bothWays ? [-1, 1] : [0]) {
      const lane = leg.map((at) => stepFrom(at, ahead + Math.PI / 2, side * 3 * pixel));
      line(pen, lane, CONNECTION, (bothWays ? 2 : 2.5) * pixel);
      if (anyOrder || distance(leg[0], leg[leg.length - 1]) < 40 * pixel) continue;
      const angle = side > 0 || route.mode === "reverse" ? ahead + Math.PI : ahead;
      arrowhead(pen, stepFrom(lane[middle], angle, (bothWays ? 18 : 7) * pixel), angle, 14 * pixel, CONNECTION);
    }
  }
  pen.setLineDash([]);
}

/** The end of a point's facing line. @type {(stop: Stop, camera: Camera) => Point} */
export const facingTip = (stop, camera) => stepFrom(stop.at, stop.facing ?? 0, 36 / camera.scale);

/** @param {Pen} pen @param {Camera} camera @param {Route} route */
export function drawRoute(pen, camera, route, numbered = camera.scale >= 6) {
  const pixel = 1 / camera.scale;
  const colour = colourOf(route);
  drawConnections(pen, route, pixel);
  for (const [i, stop] of route.points.entries()) {
    pen.globalAlpha = 0.25;
    disc(pen, ...stop.at, stop.radius, colour);
    pen.globalAlpha = 1;
    outline(pen, colour, 1.5 * pixel);
    if (stop.facing !== null) edgedLine(pen, [stop.at, facingTip(stop, camera)], "#fff", 2.5 * pixel);
    disc(pen, ...stop.at, 6.5 * pixel, colour);
    outline(pen, OUTLINE, 1.5 * pixel);
    const up = Math.sin(stop.facing ?? 0) > 0.3 ? -20 : 20;
    if (numbered) label(pen, camera, stop.at, i === 0 ? `${route.name} 0` : String(i), { up });
  }
}

/**
 * The beat of a sentry or a platform.
 * @param {Pen} pen
 * @param {Point} centre
 * @param {number} angle
 * @param {number} reach
 * @param {number} pixel
 */
export function drawBeat(pen, centre, angle, reach, pixel) {
  const ends = [stepFrom(centre, angle, reach), stepFrom(centre, angle, -reach)];
  edgedLine(pen, ends, "#ff9d2e", 2.5 * pixel);
  for (const end of ends) {
    const bar = [-1, 1].map((side) => stepFrom(end, angle + Math.PI / 2, side * 7 * pixel));
    edgedLine(pen, bar, "#ff9d2e", 2.5 * pixel);
  }
  ring(pen, centre, 2 * pixel, "#ff9d2e", pixel);
}
