// The entities of the latest frame, gliding there from where they were last drawn.

/** @import {FrameHead, Point} from "./types.js" */
import { TURN, cheapest, clamp, scramble } from "./geometry.js";

/** The size of frame.hpp's Figure. */
const RECORD_BYTES = 52;
/** A longer move between two frames is a jump, and is not glided. */
const LONGEST_GLIDE = 25;

export class Figure {
  x = 0;
  y = 0;
  z = 0;
  facing = 0;
  speed = 0;
  radius = 0.25;
  /** 0 for a circle. */
  halfLength = 0;
  level = 0;
  prefab = "";
  kind = "";
  activity = "";
  /** The slot of whoever holds its lead, or -1. */
  leadTo = -1;
  /** The glide: where it ends, and how far back it starts. */
  toX = 0;
  toY = 0;
  toFacing = 0;
  backX = 0;
  backY = 0;
  backFacing = 0;

  /** @param {number} slot @param {number} generation */
  constructor(slot, generation) {
    this.slot = slot;
    this.generation = generation;
    this.id = `${slot}.${generation}`;
    this.looks = scramble(slot * 31 + generation);
  }

  /** @returns {Point} */
  get at() {
    return [this.x, this.y];
  }
}

export class Crowd {
  /** @type {Figure[]} */
  figures = [];
  /** @type {Map<number, Figure>} */
  bySlot = new Map();
  /** The moment that is drawn, in ticks. */
  tick = 0;
  #glide = { start: 0, ms: 0, from: 0, to: 0, done: true };
  #left = 0;

  /**
   * @param {FrameHead} head
   * @param {ArrayBuffer} bytes
   * @param {{start: number, ms: number}} glide
   * @param {boolean} ofOtherWorld whether to take the second world of a desync
   */
  take(head, bytes, glide, ofOtherWorld = false) {
    const data = new DataView(bytes);
    const split = head.count * RECORD_BYTES;
    const earlier = this.bySlot;
    this.figures = [];
    this.bySlot = new Map();
    for (let at = ofOtherWorld ? split : 0; at < (ofOtherWorld ? bytes.byteLength : split); at += RECORD_BYTES) {
      const slot = data.getUint32(at, true);
      const generation = data.getUint32(at + 4, true);
      const known = earlier.get(slot);
      const figure = known?.generation === generation ? known : new Figure(slot, generation);
      figure.leadTo = data.getUint32(at + 12, true) === 0 ? -1 : data.getUint32(at + 8, true);
      figure.toX = data.getFloat32(at + 16, true);
      figure.toY = data.getFloat32(at + 20, true);
      figure.z = data.getFloat32(at + 24, true);
      figure.toFacing = data.getFloat32(at + 28, true);
      figure.speed = data.getFloat32(at + 32, true);
      figure.radius = data.getFloat32(at + 36, true);
      figure.halfLength = data.getFloat32(at + 40, true);
      figure.level = data.getInt16(at + 44, true);
      figure.prefab = head.words[data.getUint16(at + 46, true)];
      figure.kind = head.words[data.getUint16(at + 48, true)];
      figure.activity = head.words[data.getUint16(at + 50, true)];

      const glides =
        figure === known && Math.abs(figure.x - figure.toX) + Math.abs(figure.y - figure.toY) < LONGEST_GLIDE;
      const turn = figure.facing - figure.toFacing;
      figure.backX = glides ? figure.x - figure.toX : 0;
      figure.backY = glides ? figure.y - figure.toY : 0;
      figure.backFacing = glides ? turn - TURN * Math.round(turn / TURN) : 0;
      this.figures.push(figure);
      this.bySlot.set(slot, figure);
    }
    this.#glide = { ...glide, from: this.tick, to: head.drawn_tick ?? head.tick, done: false };
    this.#place(glide.ms > 0 ? 1 : 0);
  }

  /** The milliseconds that the glide had left when it was last drawn. */
  glideLeft() {
    return this.#glide.ms * this.#left;
  }

  /** True if anything moved. @param {number} now */
  glide(now) {
    if (this.#glide.done) return false;
    const left = this.#glide.ms > 0 ? clamp(1 - (now - this.#glide.start) / this.#glide.ms, 0, 1) : 0;
    this.#glide.done = left === 0;
    this.#place(left);
    return true;
  }

  /** @param {number} left the share of the glide that is still to go */
  #place(left) {
    this.#left = left;
    this.tick = this.#glide.to + (this.#glide.from - this.#glide.to) * left;
    for (const figure of this.figures) {
      figure.x = figure.toX + figure.backX * left;
      figure.y = figure.toY + figure.backY * left;
      figure.facing = figure.toFacing + figure.backFacing * left;
    }
  }

  /** @param {string | null | undefined} id */
  find(id) {
    const figure = id ? this.bySlot.get(parseInt(id)) : undefined;
    return figure?.id === id ? figure : undefined;
  }

  /** @param {Point} at @param {number} reach from the edge of a body */
  pick([x, y], reach) {
    const extent = (/** @type {Figure} */ figure) => Math.max(figure.radius, figure.halfLength * 0.8);
    return cheapest(this.figures, (each) => Math.hypot(each.x - x, each.y - y) - extent(each), reach);
  }
}
