// The canvas, and the loop that asks for frames and draws them.

/** @import {FrameHead, Hello, Pen} from "./types.js" */
/** @import {Link, Parameters} from "./link.js" */
/** @import {Shapes} from "./map/shapes.js" */
import { Camera } from "./camera.js";
import { Crowd } from "./crowd.js";
import { drawScene } from "./draw/scene.js";
import { Tiles } from "./map/tiles.js";
import { byId } from "./ui/dom.js";

/**
 * What live play, a recording and the editor each add.
 * @typedef {object} Mode
 * @property {(seconds: number) => Parameters | null} wanted the frame to ask for, unless it was the last one asked for
 * @property {(head: FrameHead) => number} arrived gives the milliseconds to glide to it over
 * @property {() => void} refresh brings its text up to date, a few times a second
 * @property {(pen: Pen) => void} [draw] over the scene, in metres
 */

export class Stage {
  canvas = /** @type {HTMLCanvasElement} */ (byId("stage"));
  pen = /** @type {Pen} */ (this.canvas.getContext("2d", { alpha: false }));
  crowd = new Crowd();
  /** The replica's world, in evidence of a desync. */
  others = new Crowd();
  /** Null while no world is on show. @type {FrameHead | null} */
  frame = null;
  /** @type {Set<string>} */
  overlays = new Set();
  /** Ids, or empty. */
  chosen = "";
  followed = "";
  own = "";
  /** Set it to have the next frame of the screen drawn. */
  stale = true;
  /** How many entities were drawn last. */
  inView = 0;
  /** @type {Mode | null} */
  mode = null;
  #asked = "";
  #waiting = false;
  #drawnAt = 0;

  /** @param {Link} link @param {Shapes} shapes @param {Hello} hello */
  constructor(link, shapes, hello) {
    this.link = link;
    this.shapes = shapes;
    this.hello = hello;
    this.tiles = new Tiles(shapes);
    this.camera = new Camera(shapes.bounds);
    this.#fitCanvas();
    this.camera.fit(shapes.bounds);
    link.on("frame", (/** @type {FrameHead} */ head, bytes) => this.#take(head, bytes));
  }

  /** @param {Mode} mode */
  run(mode) {
    this.mode = mode;
    const loop = (/** @type {number} */ now) => {
      requestAnimationFrame(loop);
      this.#advance(mode, now);
    };
    this.#drawnAt = performance.now();
    requestAnimationFrame(loop);
  }

  /** @param {string} id */
  choose(id, follow = false) {
    this.chosen = id;
    if (!this.own) this.followed = follow ? id : "";
    this.stale = true;
  }

  /** Asks for the next frame even if nothing about it has changed. */
  askAgain() {
    this.#asked = "";
  }

  /** Stops showing a world. */
  clear() {
    this.frame = null;
    this.crowd = new Crowd();
    this.choose("");
    this.askAgain();
  }

  get names() {
    return this.frame?.insight?.names ?? this.frame?.names ?? [];
  }

  /** @param {FrameHead} head @param {ArrayBuffer} bytes */
  #take(head, bytes) {
    this.#waiting = false;
    this.frame = head;
    const glide = { start: this.#drawnAt, ms: this.mode?.arrived(head) ?? 0 };
    if (this.frame !== head) return;
    this.crowd.take(head, bytes, glide);
    this.others.take(head, bytes, { ...glide, ms: 0 }, true);
    this.stale = true;
  }

  /** @param {Parameters} wanted */
  #ask(wanted) {
    const view = this.camera.view(20);
    const gaze = {
      chosen: this.chosen || this.followed,
      routes: this.overlays.has("routes"),
      ranges: this.overlays.has("ranges"),
    };
    const parameters = { ...view, ...gaze, ...wanted };
    const key = JSON.stringify(parameters);
    if (this.#waiting || key === this.#asked) return;
    this.#waiting = true;
    this.#asked = key;
    this.link.ask("frame", parameters);
  }

  #fitCanvas() {
    const [width, height] = [innerWidth, innerHeight].map((size) => Math.max(1, Math.round(size * devicePixelRatio)));
    if (this.canvas.width === width && this.canvas.height === height && this.camera.width > 1) return;
    Object.assign(this.canvas, { width, height });
    Object.assign(this.camera, { width: width / devicePixelRatio, height: height / devicePixelRatio });
    this.stale = true;
  }

  /** @param {Mode} mode @param {number} now */
  #advance(mode, now) {
    const seconds = Math.min(Math.max(now - this.#drawnAt, 0) / 1000, 0.25);
    this.#drawnAt = now;
    this.#fitCanvas();
    const glided = this.crowd.glide(now);
    const eased = this.camera.ease(seconds, this.crowd.find(this.own || this.followed)?.at ?? null);
    const wanted = mode.wanted(seconds);
    if (wanted) this.#ask(wanted);
    if (glided || eased || this.stale) this.draw();
  }

  draw() {
    this.stale = !this.tiles.draw(this.pen, this.camera, this.overlays);
    drawScene(this);
    this.camera.aim(this.pen);
    this.mode?.draw?.(this.pen);
  }
}
