// Draws what is being edited.

/** @import {Stage} from "../stage.js" */
/** @import {Draft} from "./draft.js" */
/** @import {Placed, Plan, PlannedStop} from "./plan.js" */
import { Figure } from "../crowd.js";
import { drawPicture } from "../draw/crowd.js";
import { OUTLINE, disc, edgedLine, label, line, outline, ring } from "../draw/pen.js";
import { colourOf, drawBeat, drawRoute } from "../draw/routes.js";
import { reachOf } from "../draw/scene.js";
import { cheapest, distance } from "../geometry.js";
import { handleOf } from "./tools.js";
import { keyword } from "./toml_tree.js";

const ON_MESH = "#00e5ff";
const OFF_MESH = "#ff00ff";
/** How far the sim moves a point to put it on the navigation mesh. */
const MESH_REACH = 2;

/** The route that a guard will take, and the point at which it starts. @param {Plan} plan @param {Placed} guard */
export function postOf(plan, guard) {
  if (guard.route === null || keyword(guard.route) === "none") return undefined;
  if (keyword(guard.route) === "nearest" || guard.route === "") {
    const posts = plan.routes.flatMap((route) => route.points.map((stop) => ({ route, stop })));
    return cheapest(posts, ({ stop }) => distance(stop.at, guard.at));
  }
  const route = plan.routeNamed(guard.route);
  const stop = route?.points.at(route.mode === "reverse" ? -1 : 0);
  return route && stop && { route, stop };
}

/** @param {Stage} stage @param {PlannedStop} stop */
function drawFooting({ pen, camera, shapes }, stop) {
  if (stop.anchor || stop.height !== undefined) return;
  const pixel = 1 / camera.scale;
  const footing = shapes.nearestOnMesh(stop.at, stop.level, MESH_REACH);
  if (footing) line(pen, [stop.at, footing], ON_MESH, 3 * pixel);
  disc(pen, ...(footing ?? stop.at), (footing ? 2 : 10) * pixel, footing ? ON_MESH : OFF_MESH);
  if (!footing) outline(pen, OUTLINE, 1.5 * pixel);
}

/** @param {Stage} stage @param {Draft} draft @param {Placed} entity */
function drawPlaced(stage, draft, entity) {
  const { pen, camera } = stage;
  const { at, prefab, beat } = entity;
  const pixel = 1 / camera.scale;
  const post = postOf(draft.plan, entity);
  if (post?.route.draw) {
    pen.setLineDash([pixel, 6 * pixel]);
    edgedLine(pen, [at, post.stop.at], colourOf(post.route), 2.5 * pixel);
    pen.setLineDash([]);
  }
  if (beat) drawBeat(pen, at, beat.angle, beat.distance, pixel);
  const figure = Object.assign(new Figure(Number(entity.path[1]), 1), {
    x: at[0],
    y: at[1],
    facing: entity.facing,
    kind: prefab.kind,
    radius: prefab.radius,
    halfLength: prefab.half_length,
  });
  const reach = reachOf(stage, figure);
  ring(pen, at, reach, entity === draft.entity ? "#fff" : "#ffffff70", (entity === draft.entity ? 2.5 : 1) * pixel);
  drawPicture(pen, camera, figure, 0);
  if (camera.scale >= 4) label(pen, camera, at, entity.name || prefab.name, { up: -reach * camera.scale - 11 });
}

/** @param {Stage} stage @param {Draft} draft */
export function drawDraft(stage, draft) {
  const { pen, camera } = stage;
  const pixel = 1 / camera.scale;
  const routes = draft.plan.routes.filter(({ draw }) => draw);
  for (const entity of draft.plan.entities) drawPlaced(stage, draft, entity);
  for (const route of routes) drawRoute(pen, camera, route, camera.scale >= 3 || route === draft.route);
  for (const route of routes) for (const stop of route.points) drawFooting(stage, stop);

  const selected = draft.route?.draw === false ? undefined : (draft.stop ?? draft.entity);
  const handle = handleOf(draft, camera);
  if (!selected || !handle) return;
  if (draft.stop) ring(pen, selected.at, 12 * pixel, "#fff", 2.5 * pixel);
  disc(pen, ...handle, 4.5 * pixel, selected.facing === null ? "#ffffff70" : "#fff");
  outline(pen, OUTLINE, pixel);
}
