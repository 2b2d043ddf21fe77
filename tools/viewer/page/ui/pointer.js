// The mouse on the canvas: a drag pans, the wheel zooms and a click chooses, unless a tool takes the press.

/** @import {Point} from "../types.js" */
/** @import {Stage} from "../stage.js" */
import { distance } from "../geometry.js";

/** @typedef {{move?: (at: Point) => void, end?: (dragged: boolean) => void}} Gesture */
/** @typedef {(at: Point, event: PointerEvent) => Gesture | null} Tool */

const DRAG_PIXELS = 5;

export class Pointer {
  /** Where it is on the screen, once it has been over the canvas. @type {Point | null} */
  at = null;
  /** @type {Tool} */
  tool = () => null;
  /** What a click that no tool took does. @type {(at: Point) => void} */
  click;
  /** @type {{gesture: Gesture, from: Point, dragged: boolean} | null} */
  #press = null;
  #wheel = 0;

  /** @param {Stage} stage */
  constructor(stage) {
    const { canvas, camera } = stage;
    this.stage = stage;
    this.click = (at) => stage.choose(stage.crowd.pick(at, 14 / camera.scale)?.id ?? "");
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onpointerdown = (event) => {
      if (this.#press) return;
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
      canvas.setPointerCapture(event.pointerId);
      this.at = [event.clientX, event.clientY];
      const at = camera.toWorld(this.at);
      this.#press = { gesture: this.tool(at, event) ?? this.#pan(at), from: this.at, dragged: false };
    };
    canvas.onpointermove = (event) => {
      this.at = [event.clientX, event.clientY];
      if (!this.#press) return;
      this.#press.dragged ||= distance(this.#press.from, this.at) > DRAG_PIXELS;
      if (this.#press.dragged) this.#press.gesture.move?.(camera.toWorld(this.at));
    };
    canvas.onpointerup = canvas.onpointercancel = () => {
      const press = this.#press;
      this.#press = null;
      press?.gesture.end?.(press.dragged);
    };
    canvas.addEventListener("wheel", (event) => this.#roll(event), { passive: false });
  }

  get isPressed() {
    return this.#press !== null;
  }

  /** @type {(held: Point) => Gesture} */
  #pan(held) {
    const { stage } = this;
    return {
      move: ([x, y]) => {
        stage.followed = "";
        if (!stage.own) stage.camera.moveTo([stage.camera.x + held[0] - x, stage.camera.y + held[1] - y]);
        stage.stale = true;
      },
      end: (dragged) => dragged || this.click(held),
    };
  }

  /** @param {WheelEvent} event */
  #roll(event) {
    event.preventDefault();
    // A notch of a wheel is 100 pixels or 3 lines, and a pinch comes in much smaller steps.
    this.#wheel -= event.deltaY * (event.deltaMode > 0 ? 1 / 3 : event.ctrlKey ? 1 / 15 : 1 / 100);
    const steps = Math.trunc(this.#wheel);
    this.#wheel -= steps;
    this.stage.camera.zoom(steps, [event.clientX, event.clientY]);
  }
}
