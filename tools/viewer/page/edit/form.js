// The settings of what is selected. A field that is left empty has no key in the file, and shows its default.

/** @import {Setting} from "../types.js" */
/** @import {Draft} from "./draft.js" */
/** @import {Path, Value} from "./toml_edits.js" */
/** @import {Placed, PlannedRoute, PlannedStop} from "./plan.js" */
import { colourOf } from "../draw/routes.js";
import { button, buttonRow, byId, make, toast } from "../ui/dom.js";
import { postOf } from "./sketch.js";
import { keyword } from "./toml_tree.js";

const MODES = ["sequential", "reverse", "ping_pong", "random"];
const LONGEST_NAME_BYTES = 64;

/** @param {string} colour any that CSS knows */
function asHex(colour) {
  const pen = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  return String(Object.assign(pen, { fillStyle: colour }).fillStyle);
}

export class Form {
  #layout = "";
  /** Each shows the draft's value in one field. @type {(() => void)[]} */
  #updates = [];

  /** @param {Draft} draft */
  constructor(draft) {
    this.draft = draft;
  }

  /** Fields are made anew only for another selection, so that the focus stays where it is. */
  refresh() {
    const { route, stop, entity, selection, plan } = this.draft;
    const routeNames = entity && plan.routes.map(({ name }) => name);
    const layout = JSON.stringify([selection, stop?.anchor, entity?.prefab.name, routeNames]);
    if (layout !== this.#layout) {
      this.#layout = layout;
      this.#updates = [];
      const parts = [
        stop && route && this.#stop(stop, route),
        route && this.#route(route),
        entity && this.#entity(entity),
      ];
      byId("form").replaceChildren(...parts.flatMap((part) => part ?? []));
    }
    this.#updates.forEach((update) => update());
  }

  /** @param {string} text @param {() => void} action */
  #button(text, action, key = "") {
    return button(text, this.draft.asStep(action), key);
  }

  /**
   * @param {string} text
   * @param {HTMLInputElement | HTMLSelectElement} input
   * @param {() => void} show
   * @param {() => void} take
   */
  #field(text, input, show, take) {
    const layout = this.#layout;
    this.#updates.push(show);
    input.onchange = () => {
      if (layout !== this.#layout || !input.reportValidity()) return;
      take();
      this.draft.commit();
      // Shortcuts work again at once after a click.
      if (input.type !== "text" && input.type !== "number" && !input.matches(":focus-visible")) input.blur();
    };
    return make("label", { className: "field" }, text, input);
  }

  /**
   * @param {string} text @param {Path} path @param {Partial<HTMLInputElement>} rules
   * @param {{usual?: () => unknown, take?: (value: Value | undefined) => void}} [how]
   */
  #typed(text, path, rules, { usual = () => "", take = (value) => this.draft.set(path, value) } = {}) {
    const input = make("input", rules);
    const show = () => {
      const value = this.draft.plan.valueAt(path);
      const fits = input.type !== "number" || typeof value === "number";
      input.placeholder = String(value !== undefined && !fits ? value : usual());
      input.value = value !== undefined && fits ? String(value) : "";
    };
    return this.#field(text, input, show, () => {
      const typed = input.value.trim();
      if (new TextEncoder().encode(typed).length > LONGEST_NAME_BYTES)
        return toast(`A name may have ${LONGEST_NAME_BYTES} bytes at most.`);
      take(typed === "" ? undefined : input.type === "number" ? input.valueAsNumber : typed);
    });
  }

  /** @param {string} text @param {Path} path @param {[number, number]} range @param {() => unknown} usual */
  #number(text, path, [min, max], usual, step = "any") {
    return this.#typed(text, path, { type: "number", min: String(min), max: String(max), step }, { usual });
  }

  /** @param {string} text @param {Path} path @param {boolean} usual */
  #flag(text, path, usual) {
    const input = make("input", { type: "checkbox" });
    const show = () => (input.checked = Boolean(this.draft.plan.valueAt(path) ?? usual));
    return this.#field(text, input, show, () =>
      this.draft.set(path, input.checked === usual ? undefined : input.checked),
    );
  }

  /** @param {string} text @param {Path} path @param {string[]} words @param {string} usual */
  #choice(text, path, words, usual) {
    const input = make("select", {}, ...words.map((word) => make("option", { value: word }, word)));
    const show = () =>
      (input.selectedIndex = words.map(keyword).indexOf(keyword(String(this.draft.plan.valueAt(path) ?? usual))));
    return this.#field(text, input, show, () => this.draft.set(path, input.value === usual ? undefined : input.value));
  }

  /** @param {Path} path of a point or an entity */
  #place(path) {
    return ["x", "y"].map((axis, i) =>
      this.#typed(`${axis} (m)`, [...path, "at", i], { type: "number", step: "any", required: true }),
    );
  }

  /** @param {PlannedStop} stop @param {PlannedRoute} route */
  #stop({ path, index, anchor }, route) {
    const { draft } = this;
    const ofRoute = (/** @type {string} */ key) => draft.plan.valueAt([...route.path, key]);
    const post = make("input", { type: "checkbox" });
    const showPost = () => (post.checked = draft.isPost);
    return [
      make("h2", {}, `Point ${index}`),
      ...(anchor ? [make("p", {}, `It moves with ${anchor}.`)] : this.#place(path)),
      this.#number("facing (°)", [...path, "facing"], [-360, 360], () => "any"),
      this.#number("wait (s)", [...path, "wait"], [0, 16000], () => ofRoute("wait") ?? 0),
      this.#field("fixed post", post, showPost, () => draft.togglePost()),
      this.#number("radius (m)", [...path, "radius"], [0.05, 1000], () => ofRoute("radius") ?? 0.5),
      this.#typed("stop if flag", [...path, "stop_if"], {}, { usual: () => "always" }),
      this.#number("stop chance", [...path, "stop_chance"], [0, 1], () => 1),
      this.#number("level", [...path, "level"], [-128, 127], () => 0, "1"),
      buttonRow(
        this.#button("Earlier", () => draft.reorder(-1), "["),
        this.#button("Later", () => draft.reorder(1), "]"),
        this.#button("Delete point", () => draft.removeSelected(), "Delete"),
      ),
    ];
  }

  /** @param {PlannedRoute} route */
  #route({ path, index }) {
    const { draft } = this;
    const current = () => draft.plan.routes[index];
    const colour = make("input", { type: "color" });
    const showColour = () => (colour.value = asHex(colourOf(current())));
    /** @param {Value | undefined} name */
    const rename = (name) => {
      const isTaken =
        ["nearest", "none"].includes(keyword(String(name))) ||
        (draft.plan.routeNamed(String(name)) ?? current()) !== current();
      if (name === undefined || isTaken) toast("A route needs a name of its own, other than “nearest” and “none”.");
      else draft.rename(current(), String(name));
    };
    const removeRoute = () => {
      draft.select(path);
      draft.removeSelected();
    };
    return [
      make("h3", {}, "Route"),
      this.#typed("name", [...path, "name"], {}, { usual: () => current().name, take: rename }),
      this.#choice("mode", [...path, "mode"], MODES, "sequential"),
      ...["loop", "shuffle", "spline", "draw"].map((key) =>
        this.#flag(key, [...path, key], key === "loop" || key === "draw"),
      ),
      this.#number("usual wait", [...path, "wait"], [0, 16000], () => 0),
      this.#number("usual radius", [...path, "radius"], [0.05, 1000], () => 0.5),
      this.#field("colour", colour, showColour, () => draft.set([...path, "colour"], colour.value)),
      buttonRow(this.#button("Delete route", removeRoute)),
    ];
  }

  /** @param {Path} path @param {Setting} setting */
  #setting(path, { name, value, unit, choices }) {
    const text = `${name.replaceAll("_", " ")}${unit.trim() ? ` (${unit.trim()})` : ""}`;
    const words =
      name === "route" ? ["nearest", "none", ...this.draft.plan.routes.map((route) => route.name)] : choices;
    if (typeof value === "boolean") return this.#flag(text, [...path, name], value);
    if (typeof value === "string") return this.#choice(text, [...path, name], words, value);
    return this.#number(text, [...path, name], [name === "angle" ? -360 : 0, 16000], () => value);
  }

  /** The program lists each component's settings, and leaves its working state out. @param {Placed} entity */
  #entity({ path, prefab }) {
    const { draft } = this;
    const link = make("p", { className: "faint" });
    this.#updates.push(() => {
      const post = draft.entity && postOf(draft.plan, draft.entity);
      link.textContent = post ? `It starts at point ${post.stop.index} of ${post.route.name}.` : "";
    });
    const components = /** @type {const} */ (["route_patrol", "line_patrol"]).flatMap((component) => {
      const settings = draft.plan.settingsOf(draft.plan.root.find(path), prefab, component);
      if (!settings) return [];
      const fields = settings.map((each) => this.#setting([...path, component], each));
      return [make("h3", {}, component.replace("_", " ")), ...fields];
    });
    const remove = this.#button("Delete", () => draft.removeSelected(), "Delete");
    return [
      make("h2", {}, prefab.name),
      this.#typed("name", [...path, "name"], {}),
      ...this.#place(path),
      this.#number("facing (°)", [...path, "facing"], [-360, 360], () => 0),
      ...components,
      link,
      buttonRow(remove),
    ];
  }
}
