// The text being edited, with its history. Every change is a change of text, so every change can be undone exactly.

/** @import {Point, Prefab} from "../types.js" */
/** @import {Path, Value} from "./toml_edits.js" */
/** @import {PlannedRoute} from "./plan.js" */
import { Plan } from "./plan.js";
import { insert, remove, set, swap } from "./toml_edits.js";
import { keyword } from "./toml_tree.js";

/** @typedef {{text: string, selection: Path}} State */

const COLOURS = ["#ffd23f", "#4da3ff", "#ff8a3d", "#b980ff", "#2ee6a8", "#ff9ec4"];
/** Of all the texts that undo can go back to. */
const MOST_HISTORY_BYTES = 256 << 20;

/** To the centimetre. @param {Point} at */
export const rounded = (at) => at.map((metres) => Math.round(metres * 100) / 100);

export class Draft {
  /** A route, a point or an entity, or empty. @type {Path} */
  selection = [];
  onChange = () => {};
  /** @type {State[]} */
  #past = [];
  /** @type {State[]} */
  #future = [];
  /** As it was before the changes that are not committed yet. @type {State | null} */
  #base = null;

  /** @param {string} text @param {Prefab[]} prefabs */
  constructor(text, prefabs) {
    this.text = text;
    this.plan = new Plan(text, prefabs);
  }

  get route() {
    return this.selection[0] === "route" ? this.plan.routes[Number(this.selection[1])] : undefined;
  }

  get stop() {
    return this.route?.points.find(({ index }) => index === this.selection[3]);
  }

  get entity() {
    return this.selection[0] === "entity"
      ? this.plan.entities.find(({ path }) => path[1] === this.selection[1])
      : undefined;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** @param {State} state */
  #show({ text, selection }) {
    if (text !== this.text) this.plan = new Plan(text, this.plan.prefabs);
    Object.assign(this, { text, selection }).onChange();
  }

  /** @param {Path} selection */
  select(selection) {
    this.#show({ text: this.text, selection });
  }

  /** Changes add up to one step of undo, until commit(). @param {string} text */
  change(text, selection = this.selection) {
    this.#base ??= { text: this.text, selection: this.selection };
    this.#show({ text, selection });
  }

  commit() {
    if (this.#base && this.#base.text !== this.text) {
      this.#past = [...this.#past.slice(-Math.ceil(MOST_HISTORY_BYTES / (this.text.length + 1000))), this.#base];
      this.#future = [];
    }
    this.#base = null;
    this.onChange();
  }

  /** The action, made one step of undo. @param {() => void} action */
  asStep(action) {
    return () => {
      action();
      this.commit();
    };
  }

  /** @param {State[]} from @param {State[]} to */
  #travel(from, to) {
    const state = this.#base ? undefined : from.pop();
    if (!state) return;
    to.push({ text: this.text, selection: this.selection });
    this.#show(state);
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  /** @param {Path} path @param {Value | undefined} value */
  set(path, value) {
    this.change(set(this.text, path, value));
  }

  /** Moves the selected point or entity. A height stays. @param {Point} at */
  moveTo(at) {
    const path = [...this.selection, "at"];
    const height = this.plan.valueAt([...path, 2]);
    this.set(path, height === undefined ? rounded(at) : [...rounded(at), height]);
  }

  /**
   * Into the selected route, after the selected point unless told where. With no route, it makes one.
   * @param {Point} at
   */
  addPoint(at, route = this.route, index = this.stop ? this.stop.index + 1 : (route?.count ?? 0)) {
    const point = { at: rounded(at), level: this.stop?.level || undefined };
    if (route)
      return this.change(insert(this.text, [...route.path, "points"], index, point), [...route.path, "points", index]);
    const count = this.plan.routes.length;
    let number = count + 1;
    while (this.plan.routeNamed(`route_${number}`)) number++;
    const made = { name: `route_${number}`, colour: COLOURS[count % COLOURS.length], points: [point] };
    this.change(insert(this.text, ["route"], count, made), ["route", count, "points", 0]);
  }

  /** @param {string} prefab @param {Point} at */
  addEntity(prefab, at) {
    const count = this.plan.listed("entity").length;
    this.change(insert(this.text, ["entity"], count, { prefab, at: rounded(at) }), ["entity", count]);
  }

  /** Whether a patroller stays at the selected point for good. */
  get isPost() {
    const wait =
      this.plan.valueAt([...this.selection, "wait"]) ?? this.plan.valueAt([...this.selection.slice(0, 2), "wait"]);
    return keyword(String(wait)) === "forever";
  }

  togglePost() {
    if (!this.stop) return;
    const wanted = !this.isPost;
    this.set([...this.selection, "wait"], wanted ? "forever" : undefined);
    if (this.isPost !== wanted) this.set([...this.selection, "wait"], 0);
  }

  /** Moves the selected point through its route's order. @param {-1 | 1} by */
  reorder(by) {
    const { route, stop } = this;
    if (!route || !stop || stop.index + by < 0 || stop.index + by >= route.count) return;
    const points = [...route.path, "points"];
    this.change(swap(this.text, points, stop.index, stop.index + by), [...points, stop.index + by]);
  }

  /** Where entities, prefabs and events name the route. @param {PlannedRoute} route */
  #mentionsOf(route) {
    const { plan } = this;
    const prefabs = [...(plan.root.find(["prefab"])?.keys.keys() ?? [])].map((name) => ["prefab", name]);
    const holders = [...prefabs, ...["entity", "event"].flatMap((list) => plan.listed(list).map((_, i) => [list, i]))];
    const paths = holders.flatMap((path) => [
      [...path, "route"],
      [...path, "route_patrol", "route"],
    ]);
    return paths.filter((path) => keyword(String(plan.valueAt(path) ?? "")) === keyword(route.name));
  }

  /** @param {PlannedRoute} route @param {string} name */
  rename(route, name) {
    for (const path of [...this.#mentionsOf(route), [...route.path, "name"]]) this.set(path, name);
  }

  /** The guards of a route that goes take the nearest one. */
  removeSelected() {
    const { route, stop, selection } = this;
    if (selection.length === 0) return;
    if (route && !stop)
      this.#mentionsOf(route)
        .filter((path) => path.includes("route_patrol"))
        .forEach((path) => this.set(path, undefined));
    const next =
      route && stop ? (route.count > 1 ? [...route.path, "points", Math.max(stop.index - 1, 0)] : route.path) : [];
    this.change(remove(this.text, selection), next);
  }
}
