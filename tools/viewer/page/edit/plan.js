// The routes and placed entities that a scenario's text describes. A value of the wrong type counts as absent here,
// and the program's check reports it.

/** @import {Point, Prefab, Route, Stop} from "../types.js" */
/** @import {Path} from "./toml_edits.js" */
/** @import {Part} from "./toml_tree.js" */
import { keyword, readTree } from "./toml_tree.js";

/**
 * @typedef {Stop & {path: Path, index: number, anchor: string, height: number | undefined, level: number}} PlannedStop
 */
/**
 * @typedef {Omit<Route, "points"> & {path: Path, index: number, draw: boolean, count: number, points: PlannedStop[]}}
 *   PlannedRoute
 */
/**
 * @typedef {object} Placed
 * @property {Path} path
 * @property {string} name
 * @property {Prefab} prefab
 * @property {Point} at
 * @property {number} facing
 * @property {string | null} route what it asks to patrol, if it patrols routes
 * @property {{angle: number, distance: number} | null} beat
 */

export const DEGREE = Math.PI / 180;

/** @type {(part: Part | undefined, ...path: Path) => number | undefined} */
function numberAt(part, ...path) {
  const value = part?.find(path)?.value;
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}

/** @type {(part: Part | undefined, ...path: Path) => string | undefined} */
function textAt(part, ...path) {
  const value = part?.find(path)?.value;
  return typeof value === "string" ? value : undefined;
}

/** @type {(part: Part) => Point | undefined} */
function placeOf(part) {
  const [x, y] = [numberAt(part, "at", 0), numberAt(part, "at", 1)];
  return x === undefined || y === undefined ? undefined : [x, y];
}

export class Plan {
  /** @param {string} text @param {Prefab[]} prefabs */
  constructor(text, prefabs) {
    this.root = readTree(text);
    this.prefabs = prefabs;
    /** Those that have a place of their own. */
    this.entities = this.listed("entity").flatMap((part, index) => this.#entity(part, index) ?? []);
    this.routes = this.listed("route").map((part, index) => this.#route(part, index));
  }

  /** @param {string} key */
  listed(key) {
    return this.root.find([key])?.items ?? [];
  }

  /** @param {Path} path */
  valueAt(path) {
    return this.root.find(path)?.value;
  }

  /** @param {string} name */
  routeNamed(name) {
    return this.routes.find((route) => keyword(route.name) === keyword(name));
  }

  /**
   * The settings of one of an entity's components, with its prefab's values. Null if it lacks the component.
   * @param {Part | undefined} entity @param {Prefab} prefab @param {"route_patrol" | "line_patrol"} component
   */
  settingsOf(entity, prefab, component) {
    if (entity?.find(["without"])?.items.some(({ value }) => keyword(String(value)) === component)) return null;
    const ofAnother = entity?.find([component]) && this.prefabs.find((each) => each[component])?.[component];
    return prefab[component] ?? ofAnother ?? null;
  }

  /** @type {(part: Part, index: number) => Placed | null} */
  #entity(part, index) {
    const at = placeOf(part);
    if (!at) return null;
    const name = textAt(part, "prefab") ?? "entity";
    const unknown = { name, kind: "object", radius: 0.25, half_length: 0, route_patrol: null, line_patrol: null };
    const prefab = this.prefabs.find((each) => keyword(each.name) === keyword(name)) ?? unknown;
    /** @type {(component: "route_patrol" | "line_patrol", key: string) => unknown} */
    const setting = (component, key) => {
      const usual = this.settingsOf(part, prefab, component)?.find((each) => each.name === key);
      return usual && (part.find([component, key])?.value ?? usual.value);
    };
    const [route, distance] = [setting("route_patrol", "route"), setting("line_patrol", "distance")];
    const angle = Number(setting("line_patrol", "angle")) * DEGREE;
    return {
      path: ["entity", index],
      name: textAt(part, "name") ?? "",
      prefab,
      at,
      facing: (numberAt(part, "facing") ?? 0) * DEGREE,
      route: route === undefined ? null : String(route),
      beat: distance === undefined ? null : { distance: Number(distance), angle },
    };
  }

  /** @type {(part: Part, index: number) => PlannedRoute} */
  #route(part, index) {
    const listed = part.find(["points"])?.items ?? [];
    const points = listed.flatMap((point, i) => {
      const anchor = textAt(point, "at") ?? "";
      const at = anchor ? this.entities.find(({ name }) => keyword(name) === keyword(anchor))?.at : placeOf(point);
      if (!at) return [];
      const degrees = numberAt(point, "facing");
      const facing = degrees === undefined ? null : degrees * DEGREE;
      const radius = Math.max(numberAt(point, "radius") ?? numberAt(part, "radius") ?? 0.5, 0);
      const height = numberAt(point, "at", 2);
      const level = numberAt(point, "level") ?? 0;
      return { path: ["route", index, "points", i], index: i, at, facing, anchor, radius, height, level };
    });
    const flag = (/** @type {string} */ key) => part.find([key])?.value;
    return {
      path: ["route", index],
      index,
      points,
      count: listed.length,
      name: textAt(part, "name") ?? `route ${index + 1}`,
      mode: keyword(textAt(part, "mode") ?? "sequential"),
      colour: textAt(part, "colour") ?? "",
      loop: flag("loop") !== false,
      draw: flag("draw") !== false,
      shuffle: flag("shuffle") === true,
      spline: flag("spline") === true,
    };
  }
}
