// The keyboard and the mouse as a player's input.

/** @import {Stage} from "../stage.js" */
/** @import {Pointer} from "../ui/pointer.js" */
import { bearing, distance } from "../geometry.js";
import { explain, isTyping } from "../ui/keys.js";

/** The keys of a game's first actions and abilities, by their buttons. */
export const GAME_KEYS = ["Z", "V", "B", "N", "J", "U"];
const FIRST_GAME_BIT = 1 << 16;

/** The bits of the SDK's Input::buttons, by where the key is, so that any layout has them under the same fingers. */
const BUTTONS = {
  Space: 1 | 4,
  Mouse: 2,
  KeyE: 8,
  KeyR: 16,
  KeyT: 32,
  KeyK: 64,
  KeyQ: 128,
  KeyG: 256,
  KeyP: 512,
  KeyX: 1024,
  ...Object.fromEntries(GAME_KEYS.map((key, i) => [`Key${key}`, FIRST_GAME_BIT << i])),
};
const STEERING = /^(Key[WASD]|Arrow(Up|Left|Down|Right)|Shift(Left|Right))$/;
const [WALK, SPRINT] = [1, 3];

export class Controls {
  weapon = 0;
  /** @type {Set<string>} */
  #held = new Set();

  /** @param {Stage} stage @param {Pointer} pointer */
  constructor(stage, pointer) {
    this.stage = stage;
    this.pointer = pointer;
    pointer.tool = (_, event) => {
      if (!stage.own || event.button !== 0) return null;
      this.#press("Mouse", true);
      return { end: () => this.#press("Mouse", false) };
    };
    addEventListener("keydown", (event) => {
      if (!stage.own || isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
      const digit = Number(/^Digit([1-9])$/.exec(event.code)?.[1]);
      if (digit <= (stage.hello.weapons?.length ?? 0)) this.weapon = digit - 1;
      if (!(event.code in BUTTONS) && !STEERING.test(event.code)) return;
      event.preventDefault();
      if (!event.repeat) this.#press(event.code, true);
    });
    addEventListener("keyup", (event) => this.#press(event.code, false));
    addEventListener("blur", () => this.#held.forEach((code) => this.#press(code, false)));

    for (const [keys, meaning] of [
      ["W, A, S, D", "Walk, or drive"],
      ["Shift", "Run"],
      ["Space", "Jump, or brake"],
      ["Click", "Fire at the pointer"],
      ["Right click", "Inspect"],
      ["1–9", "Choose a weapon"],
      ["E", "Take the wheel, or get out"],
      ["R", "Ride as a passenger"],
      ["T", "Talk"],
      ["K", "Knock out"],
      ["P", "Pull a driver out"],
      ["X", "Handbrake"],
      ["Q", "Search"],
      ["G", "Wake"],
      [GAME_KEYS.join(", "), "The game's own actions"],
    ])
      explain("Playing", keys, meaning);
  }

  /**
   * Each change is sent at once, so that a tap between two frames is not lost.
   * @param {string} code
   * @param {boolean} down
   */
  #press(code, down) {
    if (down) this.#held.add(code);
    if (down || this.#held.delete(code)) this.send();
  }

  send() {
    const { link, crowd, camera, own, frame } = this.stage;
    const isHeld = (/** @type {string[]} */ ...codes) => Number(codes.some((code) => this.#held.has(code)));
    const east = isHeld("KeyD", "ArrowRight") - isHeld("KeyA", "ArrowLeft");
    const north = isHeld("KeyW", "ArrowUp") - isHeld("KeyS", "ArrowDown");
    const self = crowd.find(own)?.at;
    const target = this.pointer.at && camera.toWorld(this.pointer.at);
    const moves = east !== 0 || north !== 0;
    const aims = self && target && (isHeld("Mouse") || !moves);
    const pressed = Object.entries(BUTTONS).reduce((bits, [code, bit]) => bits | (isHeld(code) * bit), 0);
    link.ask("input", {
      direction: Math.atan2(north, east),
      pace: moves ? (isHeld("ShiftLeft", "ShiftRight") ? SPRINT : WALK) : 0,
      aim: aims ? bearing(self, target) : "",
      reach: aims ? distance(self, target) : 0,
      buttons: pressed & ~(frame?.link?.vehicle ? 1 : 4),
      weapon: this.weapon,
      throttle: north,
      steering: -east,
    });
  }
}
