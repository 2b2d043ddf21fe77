/** @import {FrameHead} from "../types.js" */
/** @import {Mode, Stage} from "../stage.js" */
/** @import {Pointer} from "../ui/pointer.js" */
import { colourOf } from "../draw/routes.js";
import { Transport } from "../modes/transport.js";
import { button, byId, dot, make, showStrip, toast } from "../ui/dom.js";
import { bind, explain } from "../ui/keys.js";
import { Draft } from "./draft.js";
import { byteString } from "./encoding.js";
import { Filing } from "./filing.js";
import { Form } from "./form.js";
import { drawDraft } from "./sketch.js";
import { pressWith } from "./tools.js";

const TOOLS = [
  {
    tool: "select",
    text: "Select",
    key: "V",
    hint: "Drag a point or an entity to move it, or its white handle to turn it.",
  },
  {
    tool: "point",
    text: "Point",
    key: "P",
    hint: "Click to place a point, and drag to set its facing. Click a connection to insert one.",
  },
  { tool: "guard", text: "Guard", key: "G", hint: "Click to place a guard. It takes the nearest route." },
  { tool: "sentry", text: "Sentry", key: "S", hint: "Click to place a sentry, and drag out its beat." },
  { tool: "platform", text: "Platform", key: "B", hint: "Click to place a platform, and drag out its beat." },
];
const NUDGE_METRES = 0.1;

/** @implements {Mode} */
export class Editor {
  tool = TOOLS[0];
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
      this.preview === "off" && event.button === 0 ? pressWith(draft, stage.camera, this.tool.tool, at) : null;
    const places = [...draft.plan.routes.flatMap(({ points }) => points), ...draft.plan.entities].map(({ at }) => at);
    stage.camera.fitAround(
      places.length > 0 ? places : [[stage.camera.x, stage.camera.y]],
      places.length > 0 ? 16 : 35,
    );
    stage.overlays.add("routes");
    if (draft.plan.routes.length === 0) this.tool = TOOLS[1];
    this.#show();
  }

  #isEditing = () => this.preview === "off" && !this.pointer.isPressed;

  /**
   * @param {string} text
   * @param {string} key
   * @param {() => void} action
   * @param {() => Partial<HTMLButtonElement>} state
   */
  #addButton(text, key, action, state) {
    const made = button(
      text,
      () => {
        action();
        this.#show();
      },
      key,
    );
    this.#updates.push(() => Object.assign(made, state()));
    byId("actions").append(made);
    if (key)
      bind(
        "Editing",
        key,
        text,
        () => made.click(),
        () => !made.disabled && !this.pointer.isPressed,
      );
  }

  #addButtons() {
    const { draft, filing, stage } = this;
    const isOff = () => this.preview === "off";
    for (const each of TOOLS) {
      const isKnown =
        each.tool === "select" || each.tool === "point" || draft.plan.prefabs.some(({ name }) => name === each.tool);
      if (isKnown)
        this.#addButton(
          each.text,
          each.key,
          () => (this.tool = each),
          () => ({ disabled: !isOff(), ariaPressed: String(isOff() && this.tool === each) }),
        );
    }
    this.#addButton(
      "Undo",
      "Ctrl+Z",
      () => draft.undo(),
      () => ({ disabled: !isOff() || !draft.canUndo }),
    );
    this.#addButton(
      "Redo",
      "Ctrl+Shift+Z, Ctrl+Y",
      () => draft.redo(),
      () => ({ disabled: !isOff() || !draft.canRedo }),
    );
    this.#addButton(
      "Preview",
      "Enter",
      () => this.#setPreview(isOff() ? "wanted" : "off"),
      () => ({ ariaPressed: String(!isOff()) }),
    );
    this.#addButton(
      "Save",
      "Ctrl+S",
      () => filing.save(),
      () => ({ className: filing.isUnsaved ? "primary" : "" }),
    );
    this.#addButton(
      "Download",
      "",
      () => filing.download(stage.hello.title.replace(/.*\//, "")),
      () => ({}),
    );
  }

  #bindKeys() {
    const { draft } = this;
    /** @type {(keys: string, meaning: string, action: () => void) => void} */
    const edit = (keys, meaning, action) =>
      bind(
        "Editing",
        keys,
        meaning,
        () => {
          action();
          draft.commit();
        },
        this.#isEditing,
      );
    edit("N", "Start a new route", () => this.#startRoute());
    edit("Delete, Backspace", "Delete what is selected", () => draft.removeSelected());
    edit("[", "Move a point earlier", () => draft.reorder(-1));
    edit("]", "Move it later", () => draft.reorder(1));
    edit("X", "Make it a fixed post", () => draft.togglePost());
    edit("Escape", "Select nothing", () => draft.select([]));
    for (const [key, east, north] of /** @type {const} */ ([
      ["Left", -1, 0],
      ["Right", 1, 0],
      ["Down", 0, -1],
      ["Up", 0, 1],
    ])) {
      edit(key, "", () => {
        const at = draft.stop?.anchor ? undefined : (draft.stop ?? draft.entity)?.at;
        if (at) draft.moveTo([at[0] + east * NUDGE_METRES, at[1] + north * NUDGE_METRES]);
      });
    }
    explain("Editing", "Arrows", "Nudge what is selected");
    explain("Editing", "Right drag", "Pan, with any tool");
  }

  #startRoute() {
    this.tool = TOOLS[1];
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
    const parts = [
      make("h2", {}, "Routes"),
      ...routes,
      make(
        "div",
        { className: "row" },
        button("New route", () => this.#startRoute(), "N"),
      ),
      make("p", { className: "faint" }, this.tool.hint),
      ...mistakes,
    ];
    // Replacing a button between its press and its release would lose the click.
    const panel = byId("panel");
    if (parts.length !== panel.children.length || parts.some((part, i) => !part.isEqualNode(panel.children[i])))
      panel.replaceChildren(...parts);
  }

  #show() {
    byId("panel").hidden = byId("form").hidden = this.preview === "on";
    this.#listRoutes();
    this.#updates.forEach((update) => update());
    this.stage.canvas.style.cursor = this.preview === "off" && this.tool !== TOOLS[0] ? "crosshair" : "";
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
    const at = pointer.at
      ? stage.camera
          .toWorld(pointer.at)
          .map((metres) => metres.toFixed(1))
          .join(", ")
      : "";
    showStrip([
      ["file", filing.isUnsaved ? "unsaved changes" : "saved", filing.isUnsaved ? "bad" : "good"],
      ["mistakes", filing.isChecked ? String(count) : "…", count > 0 ? "bad" : ""],
      ["pointer", at],
    ]);
  }

  draw() {
    if (this.preview !== "on") drawDraft(this.stage, this.draft);
  }
}
