/** @import {FrameHead} from "../types.js" */
/** @import {Mode, Stage} from "../stage.js" */
/** @import {Pointer} from "../ui/pointer.js" */
import { colourOf } from "../draw/routes.js";
import { Transport } from "../modes/transport.js";
import { button, buttonRow, byId, dot, make, showStrip, toast } from "../ui/dom.js";
import { bind, explain } from "../ui/keys.js";
import { Draft } from "./draft.js";
import { byteString } from "./encoding.js";
import { Filing } from "./filing.js";
import { Form } from "./form.js";
import { drawDraft } from "./sketch.js";
import { pressWith } from "./tools.js";

/** @type {Record<string, string>} */
const HINTS = {
  select: "Drag a point or an entity to move it, or its white handle to turn it.",
  point: "Click to place a point, and drag to set its facing. Click a connection to insert one.",
  guard: "Click to place a guard. It takes the nearest route.",
  sentry: "Click to place a sentry, and drag out its beat.",
  platform: "Click to place a platform, and drag out its beat.",
};
const TOOL_KEYS = { Select: "V", Point: "P", Guard: "G", Sentry: "S", Platform: "B" };
const NUDGE_METRES = 0.1;

/** @typedef {{text: string, key?: string, action: () => void, state?: () => Partial<HTMLButtonElement>}} Command */

/** @implements {Mode} */
export class Editor {
  tool = "select";
  /** `wanted` while the text is still being checked. @type {"off" | "wanted" | "on"} */
  preview = "off";
  /** Each brings one button up to date. @type {(() => void)[]} */
  #updates = [];

  /** @param {Stage} stage @param {Pointer} pointer @param {Uint8Array} bytes the file's text */
  constructor(stage, pointer, bytes) {
    this.stage = stage;
    this.pointer = pointer;
    const draft = (this.draft = new Draft(byteString(bytes), stage.hello.prefabs ?? []));
    this.filing = new Filing(stage.link, draft);
    this.form = new Form(draft);
    this.#addButtons();
    this.#bindKeys();
    this.transport = new Transport(stage);
    this.filing.onChecked = () => this.#show();
    draft.onChange = () => {
      this.form.refresh();
      this.#show();
    };

    const inspect = pointer.click;
    pointer.click = (at) => (this.preview === "on" ? inspect(at) : draft.select([]));
    pointer.tool = (at, event) =>
      this.preview === "off" && event.button === 0 ? pressWith(draft, stage.camera, this.tool, at) : null;
    const places = [...draft.plan.routes.flatMap(({ points }) => points), ...draft.plan.entities].map(({ at }) => at);
    if (places.length > 0) stage.camera.fitAround(places, 16);
    else stage.camera.fitAround([[stage.camera.x, stage.camera.y]], 35);
    stage.overlays.add("routes");
    if (draft.plan.routes.length === 0) this.tool = "point";
    this.#show();
  }

  #isEditing = () => this.preview === "off" && !this.pointer.isPressed;

  /** @param {Command} command */
  #addButton({ text, key = "", action, state }) {
    const press = () => {
      action();
      this.#show();
    };
    const made = button(text, press, key);
    if (state) this.#updates.push(() => Object.assign(made, state()));
    byId("actions").append(made);
    const isEnabled = () => !made.disabled && !this.pointer.isPressed;
    if (key) bind("Editing", key, text, () => made.click(), isEnabled);
  }

  #addButtons() {
    const { draft, filing, stage } = this;
    const isOff = () => this.preview === "off";
    for (const [text, key] of Object.entries(TOOL_KEYS)) {
      const tool = text.toLowerCase();
      const isKnown = tool === "select" || tool === "point" || draft.plan.prefabs.some(({ name }) => name === tool);
      const state = () => ({ disabled: !isOff(), ariaPressed: String(isOff() && this.tool === tool) });
      if (isKnown) this.#addButton({ text, key, action: () => (this.tool = tool), state });
    }
    const undoState = () => ({ disabled: !isOff() || !draft.canUndo });
    this.#addButton({ text: "Undo", key: "Ctrl+Z", action: () => draft.undo(), state: undoState });
    const redoState = () => ({ disabled: !isOff() || !draft.canRedo });
    this.#addButton({ text: "Redo", key: "Ctrl+Shift+Z, Ctrl+Y", action: () => draft.redo(), state: redoState });
    const togglePreview = () => this.#setPreview(isOff() ? "wanted" : "off");
    const previewState = () => ({ ariaPressed: String(!isOff()) });
    this.#addButton({ text: "Preview", key: "Enter", action: togglePreview, state: previewState });
    const saveState = () => ({ className: filing.isUnsaved ? "primary" : "" });
    this.#addButton({ text: "Save", key: "Ctrl+S", action: () => filing.save(), state: saveState });
    this.#addButton({ text: "Download", action: () => filing.download(stage.hello.title.replace(/.*\//, "")) });
  }

  #bindKeys() {
    const { draft } = this;
    /** @type {(keys: string, meaning: string, action: () => void) => void} */
    const edit = (keys, meaning, action) => bind("Editing", keys, meaning, draft.asStep(action), this.#isEditing);
    edit("N", "Start a new route", () => this.#startRoute());
    edit("Delete, Backspace", "Delete what is selected", () => draft.removeSelected());
    edit("[", "Move a point earlier", () => draft.reorder(-1));
    edit("]", "Move it later", () => draft.reorder(1));
    edit("X", "Make it a fixed post", () => draft.togglePost());
    edit("Escape", "Select nothing", () => draft.select([]));
    /** @type {(east: number, north: number) => void} */
    const nudge = (east, north) => {
      const at = draft.stop?.anchor ? undefined : (draft.stop ?? draft.entity)?.at;
      if (at) draft.moveTo([at[0] + east * NUDGE_METRES, at[1] + north * NUDGE_METRES]);
    };
    edit("Left", "", () => nudge(-1, 0));
    edit("Right", "", () => nudge(1, 0));
    edit("Down", "", () => nudge(0, -1));
    edit("Up", "", () => nudge(0, 1));
    explain("Editing", "Arrows", "Nudge what is selected");
    explain("Editing", "Right drag", "Pan, with any tool");
  }

  #startRoute() {
    this.tool = "point";
    this.draft.select([]);
  }

  /** @param {Editor["preview"]} preview */
  #setPreview(preview) {
    this.preview = preview;
    Object.assign(this.transport, { playing: preview === "on", playhead: 0 });
    byId("transport").hidden = preview !== "on";
    this.stage.clear();
    this.#show();
  }

  #listRoutes() {
    const { draft, filing } = this;
    const routes = draft.plan.routes.map((route) => {
      const item = button("", () => draft.select(route.path));
      item.append(dot(colourOf(route)), `${route.name} · ${route.count}${route.draw ? "" : " · hidden"}`);
      return Object.assign(item, { className: "item", ariaPressed: String(route === draft.route) });
    });
    const mistakes = filing.mistakes.map(({ line, message }) =>
      make("p", { className: "bad" }, line > 0 ? `Line ${line}: ${message}` : message),
    );
    const newRoute = button("New route", () => this.#startRoute(), "N");
    const hint = make("p", { className: "faint" }, HINTS[this.tool]);
    const parts = [make("h2", {}, "Routes"), ...routes, buttonRow(newRoute), hint, ...mistakes];
    // Replacing a button between its press and its release would lose the click.
    const panel = byId("panel");
    if (parts.length !== panel.children.length || parts.some((part, i) => !part.isEqualNode(panel.children[i])))
      panel.replaceChildren(...parts);
  }

  #show() {
    byId("panel").hidden = byId("form").hidden = this.preview === "on";
    this.#listRoutes();
    this.#updates.forEach((update) => update());
    this.stage.canvas.style.cursor = this.preview === "off" && this.tool !== "select" ? "crosshair" : "";
    this.stage.stale = true;
  }

  /** @param {number} seconds */
  wanted(seconds) {
    if (!this.pointer.isPressed) this.filing.check();
    if (this.preview === "wanted" && this.filing.isChecked) {
      if (this.filing.mistakes.length > 0) toast("The scenario cannot run until its mistakes are mended.");
      this.#setPreview(this.filing.mistakes.length > 0 ? "off" : "on");
    }
    return this.preview === "on" ? this.transport.wanted(seconds) : null;
  }

  /** @param {FrameHead} head */
  arrived(head) {
    if (this.preview !== "on") this.stage.clear();
    return this.transport.arrived(head);
  }

  refresh() {
    const { filing, pointer, stage } = this;
    this.#updates.forEach((update) => update());
    if (this.preview === "on") return this.transport.refresh();
    const count = filing.mistakes.length;
    const at = pointer.at ? stage.camera.toWorld(pointer.at) : [];
    showStrip([
      ["file", filing.isUnsaved ? "unsaved changes" : "saved", filing.isUnsaved ? "bad" : "good"],
      ["mistakes", filing.isChecked ? String(count) : "…", count > 0 ? "bad" : ""],
      ["pointer", at.map((metres) => metres.toFixed(1)).join(", ")],
    ]);
  }

  draw() {
    if (this.preview !== "on") drawDraft(this.stage, this.draft);
  }
}
