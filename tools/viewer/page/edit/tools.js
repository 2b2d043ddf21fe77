// What a press of the mouse does in the editor.

/** @import {Point} from "../types.js" */
/** @import {Camera} from "../camera.js" */
/** @import {Gesture} from "../ui/pointer.js" */
/** @import {Draft} from "./draft.js" */
import { facingTip, legsOf } from "../draw/routes.js";
import { bearing, cheapest, distance, nearestOnSegment, stepFrom } from "../geometry.js";
import { DEGREE } from "./plan.js";

const GRAB_PIXELS = 11;

/** @type {(from: Point, to: Point) => number} */
const degrees = (from, to) => Math.round(bearing(from, to) / DEGREE + 360) % 360;

/**
 * The handle that turns the selected point or entity, and sets the length of a beat.
 * @param {Draft} draft
 * @param {Camera} camera
 */
export function handleOf({ stop, entity }, camera) {
  if (entity?.beat) return stepFrom(entity.at, entity.beat.angle, Math.max(entity.beat.distance, 24 / camera.scale));
  const turned = stop ?? (entity && { ...entity, radius: 0 });
  return turned && facingTip(turned, camera);
}

/** @param {Draft} draft @returns {Gesture} */
function turning(draft) {
  return {
    move(to) {
      const { selection, stop, entity } = draft;
      const from = (stop ?? entity)?.at ?? to;
      if (!entity?.beat) return draft.set([...selection, "facing"], degrees(from, to));
      draft.set([...selection, "line_patrol", "angle"], degrees(from, to));
      draft.set([...selection, "line_patrol", "distance"], Math.round(distance(from, to) * 10) / 10);
    },
    end: () => draft.commit(),
  };
}

/**
 * The connection under the pointer, and the place in its route for a point put there.
 * @param {Draft} draft
 * @param {Point} at
 * @param {number} reach
 */
function legAt(draft, at, reach) {
  const legs = draft.plan.routes
    .filter(({ draw }) => draw)
    .flatMap((route) => legsOf(route).map((leg, i) => ({ route, leg, index: route.points[i].index + 1 })));
  return cheapest(
    legs,
    ({ leg }) => Math.min(...leg.slice(1).map((to, i) => distance(at, nearestOnSegment(at, leg[i], to)))),
    reach,
  );
}

/**
 * Null leaves the press to pan the view.
 * @param {Draft} draft @param {Camera} camera @param {string} tool "select", "point" or a prefab @param {Point} at
 * @returns {Gesture | null}
 */
export function pressWith(draft, camera, tool, at) {
  const reach = GRAB_PIXELS / camera.scale;
  const handle = handleOf(draft, camera);
  if (handle && distance(handle, at) < reach * 0.8) return turning(draft);
  if (tool !== "select" && tool !== "point") {
    draft.addEntity(tool, at);
    return turning(draft);
  }

  const stops = draft.plan.routes.flatMap(({ draw, points }) => (draw ? points : []));
  const things = tool === "select" ? [...stops, ...draft.plan.entities] : stops;
  const held = cheapest(things, (each) => distance(each.at, at) - ("prefab" in each ? each.prefab.radius : 0), reach);
  if (held) {
    draft.select(held.path);
    const isAnchored = "anchor" in held && held.anchor !== "";
    return {
      move: ([x, y]) => isAnchored || draft.moveTo([held.at[0] + x - at[0], held.at[1] + y - at[1]]),
      end: () => draft.commit(),
    };
  }

  const leg = legAt(draft, at, reach * 0.6);
  if (tool === "select") {
    if (leg) draft.select(leg.route.path);
    return leg ? {} : null;
  }
  draft.addPoint(at, leg?.route, leg?.index);
  return turning(draft);
}
