// Keyboard shortcuts. The help is made from the same list, so it cannot fall behind.

import { byId, make } from "./dom.js";

/** @type {Map<string, {action: () => void, when: () => boolean}[]>} */
const bindings = new Map();
/** @type {Map<string, HTMLElement>} */
const sections = new Map();

/** Whether the key is meant for the field or the button that has the focus. @param {KeyboardEvent} event */
export function isTyping({ target, key }) {
  if (target instanceof HTMLButtonElement) return key === "Enter" || key === " ";
  return target instanceof HTMLSelectElement || (target instanceof HTMLInputElement && target.type !== "range");
}

/** @param {string} section @param {string} keys with commas between @param {string} meaning */
export function explain(section, keys, meaning) {
  const table = sections.get(section) ?? make("table");
  if (!sections.has(section)) byId("help").append(make("h3", {}, section), table);
  sections.set(section, table);
  const caps = keys.split(", ").flatMap((key) => [make("kbd", {}, key), " "]);
  table.append(make("tr", {}, make("th", {}, ...caps), make("td", {}, meaning)));
}

/**
 * @param {string} section
 * @param {string} keys such as "Ctrl+Z" or "Delete, Backspace"; Ctrl stands for Cmd too
 * @param {string} meaning empty to leave it out of the help
 * @param {() => void} action
 * @param {() => boolean} when
 */
export function bind(section, keys, meaning, action, when = () => true) {
  if (meaning) explain(section, keys, meaning);
  for (const key of keys.toLowerCase().split(", ")) bindings.set(key, [...(bindings.get(key) ?? []), { action, when }]);
}

/** @param {KeyboardEvent} event */
function nameOf({ key = "", code, ctrlKey, metaKey, altKey, shiftKey }) {
  // On a layout of another alphabet a letter goes by its place, and on some a bracket is typed with Alt.
  const typed = key > "~" && code.startsWith("Key") ? code[3] : key;
  const name = typed === " " ? "space" : typed.toLowerCase().replace("arrow", "");
  if (altKey) return /^\W$/.test(name) ? name : "";
  return ctrlKey || metaKey ? `ctrl+${shiftKey ? "shift+" : ""}${name}` : name;
}

addEventListener("keydown", (event) => {
  const name = nameOf(event);
  if (isTyping(event)) {
    // Leaving a field commits what was typed in it.
    if (name === "ctrl+s" || name === "escape") /** @type {HTMLElement} */ (event.target).blur();
    if (name !== "ctrl+s") return;
  }
  const binding = bindings.get(name)?.find(({ when }) => when());
  if (!binding) return;
  event.preventDefault();
  binding.action();
});
