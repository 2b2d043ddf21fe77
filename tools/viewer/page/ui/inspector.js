/** @import {Field} from "../types.js" */
/** @import {Stage} from "../stage.js" */
import { button, buttonRow, byId, make, setText } from "./dom.js";

/** A table for each component, with the other world's value where it differs. */
export class Inspector {
  #heading = make("span");
  #subheading = make("small");
  #doing = make("p");
  #tables = make("div");
  #layout = "";
  /** @type {HTMLTableRowElement[]} */
  #rows = [];

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.follow = button("Follow", () => stage.choose(stage.chosen, stage.followed !== stage.chosen), "F");
    const close = button("Close", () => stage.choose(""), "Escape");
    const buttons = buttonRow(this.follow, close);
    byId("inspector").append(make("h2", {}, this.#heading, " ", this.#subheading), this.#doing, buttons, this.#tables);
  }

  refresh() {
    const { chosen, crowd, frame, followed, own } = this.stage;
    byId("inspector").hidden = !chosen;
    if (!chosen || !frame) return;
    const figure = crowd.find(chosen);
    const fields = (frame.insight?.of === chosen ? frame.insight.fields : frame.replicated) ?? [];
    setText(this.#heading, this.stage.names.find(({ id }) => id === chosen)?.name ?? figure?.prefab ?? "entity");
    setText(this.#subheading, chosen);
    const absence = fields.length > 0 ? "Indoors, in a car or out of view" : "Not here at this tick";
    const motion = figure && `${figure.speed.toFixed(1)} m/s at ${figure.toX.toFixed(1)}, ${figure.toY.toFixed(1)}`;
    setText(this.#doing, figure ? `${figure.activity}${figure.leadTo >= 0 ? ", on a lead" : ""} · ${motion}` : absence);
    this.follow.ariaPressed = String(followed === chosen);
    this.follow.hidden = own !== "";

    this.#lay(fields, figure?.kind);
    const others = new Map(frame.other_fields?.map(([component, name, value]) => [`${component}.${name}`, value]));
    for (const [i, [component, name, value]] of fields.entries()) {
      const other = frame.other_hash ? (others.get(`${component}.${name}`) ?? "absent") : value;
      this.#rows[i].className = other === value ? "" : "differs";
      setText(this.#rows[i].cells[1], other === value ? value : `${value} ≠ ${other}`);
    }
  }

  /** @param {Field[]} fields @param {string | undefined} kind */
  #lay(fields, kind) {
    const layout = fields.map(([component, name]) => `${component}.${name}`).join();
    if (layout === this.#layout) return;
    this.#layout = layout;
    this.#rows = fields.map(([, name]) => make("tr", {}, make("th", {}, name), make("td")));
    // The component that is named for the entity's kind is the most telling.
    const rank = (/** @type {string} */ component) => Number(component !== kind);
    const components = [...new Set(fields.map(([component]) => component))].sort((a, b) => rank(a) - rank(b));
    this.#tables.replaceChildren(
      ...components.flatMap((component) => [
        make("h3", {}, component),
        make("table", {}, ...this.#rows.filter((_, i) => fields[i][0] === component)),
      ]),
    );
  }
}
