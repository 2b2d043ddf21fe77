// Finds where each part of a TOML text lies, so that it can be edited in place. The program has checked its syntax.

import { fromUtf8, toUtf8 } from "./encoding.js";

/** @typedef {{start: number, end: number}} Span */
/**
 * A key with its value, or an item of a list, and the comma after it or -1.
 * @typedef {Span & {comma: number}} Member
 */
/**
 * What holds members: brackets, braces, or a header and the lines under it.
 * @typedef {Span & {inline: boolean, header: string, members: Member[]}} Holder
 */

/** Keys and names match as the scenario's reader matches them. @param {string} key */
export const keyword = (key) => key.replace(/[A-Z]/g, (letter) => letter.toLowerCase()).replace(/[- ]/g, "_");

export class Part {
  /** @type {"value" | "table" | "list"} */
  kind = "value";
  /** @type {string | number | boolean | undefined} */
  value;
  /** Of a table, by keyword. @type {Map<string, Part>} */
  keys = new Map();
  /** @type {Part[]} */
  items = [];
  /** Where its own members go, and the dotted keys that lead to them there. @type {Holder | null} */
  holder = null;
  prefix = "";
  /**
   * Where it is written, unless headers or dotted keys made it.
   * @type {{value: Span, member: Member, among: Holder} | null}
   */
  place = null;
  /** Those of its own header and of the headers beneath it. @type {Holder[]} */
  sections = [];

  /** @param {(string | number)[]} path @returns {Part | undefined} */
  find([step, ...rest]) {
    return step === undefined
      ? this
      : (typeof step === "number" ? this.items[step] : this.keys.get(keyword(step)))?.find(rest);
  }
}

/** Outside strings, only visible ASCII has a meaning. Whatever else the program has let by is space. */
const SPACE = /(?:[^!-~]|#[^\r\n]*)*/y;
const BLANKS = /[ \t]*/y;
const REST_OF_LINE = /[^\r\n]*/y;
const STRING = /"""(?:\\[^]|[^\\])*?"{3,5}|'''[^]*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'/y;
const BARE_KEY = /[\w-]+/y;
const BARE_VALUE = /[^,\]}#\r\n]*[^,\]}#\s]/y;
/** @type {Record<string, string>} */
const ESCAPES = { b: "\b", t: "\t", n: "\n", f: "\f", r: "\r" };

/** @param {string} quoted */
function unquote(quoted) {
  const isLong = /^("""|''')/.test(quoted);
  const inner = isLong ? quoted.slice(3, -3).replace(/^\r?\n/, "") : quoted.slice(1, -1);
  if (quoted[0] === "'") return fromUtf8(inner);
  return fromUtf8(
    inner.replace(/\\(?:u(\w{4})|U(\w{8})|[ \t\r\n]+|(.))/g, (_, short, long, letter = "") =>
      short || long ? toUtf8(String.fromCodePoint(parseInt(short ?? long, 16))) : (ESCAPES[letter] ?? letter),
    ),
  );
}

class Reader {
  at = 0;

  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }

  /** @param {RegExp} pattern */
  take(pattern) {
    pattern.lastIndex = this.at;
    const taken = pattern.exec(this.text)?.[0] ?? "";
    this.at += taken.length;
    return taken;
  }

  /** @param {RegExp} pattern */
  need(pattern) {
    const taken = this.take(pattern);
    if (!taken) throw new Error(`this is not TOML, on line ${this.text.slice(0, this.at).split("\n").length}`);
    return taken;
  }

  /** Each part of a dotted key, as it is meant and as it is written. */
  key() {
    const parts = [];
    do {
      this.take(BLANKS);
      const written = this.take(STRING) || this.need(BARE_KEY);
      parts.push({ name: keyword(/^["']/.test(written) ? unquote(written) : written), written });
      this.take(BLANKS);
    } while (this.take(/\./y));
    return parts;
  }

  /** @param {Holder} among @param {number} start of its key, if it has one @returns {Part} */
  value(among, start = this.at) {
    const part = new Part();
    const value = { start: this.at, end: 0 };
    const opening = this.take(/[[{]/y);
    if (opening) {
      this.members(part, opening === "{");
    } else {
      const quoted = this.take(STRING);
      const bare = quoted ? "" : this.need(BARE_VALUE);
      part.value = quoted ? unquote(quoted) : bare === "true" || (bare !== "false" && Number(bare.replaceAll("_", "")));
    }
    value.end = this.at;
    part.place = { value, member: { start, end: this.at, comma: -1 }, among };
    among.members.push(part.place.member);
    return part;
  }

  /** From just inside a bracket or a brace to just past its partner. @param {Part} part @param {boolean} isTable */
  members(part, isTable) {
    /** @type {Holder} */
    const holder = { inline: true, header: "", members: [], start: this.at - 1, end: 0 };
    Object.assign(part, { kind: isTable ? "table" : "list", holder });
    for (this.take(SPACE); !this.take(/[\]}]/y); this.take(SPACE)) {
      if (isTable) this.pair(part, holder);
      else part.items.push(this.value(holder));
      this.take(SPACE);
      if (this.take(/,/y)) holder.members[holder.members.length - 1].comma = this.at - 1;
    }
    holder.end = this.at;
  }

  /** @param {Part} table @param {Holder} holder */
  pair(table, holder) {
    const start = this.at;
    const key = this.key();
    let prefix = "";
    for (const { name, written } of key.slice(0, -1)) {
      prefix += `${written}.`;
      table = childOf(table, name, "table");
      if (!table.holder) Object.assign(table, { holder, prefix });
    }
    this.need(/=[ \t]*/y);
    table.keys.set(key[key.length - 1].name, this.value(holder, start));
  }

  /** @param {Part} root */
  header(root) {
    const start = this.at;
    const isList = this.need(/\[\[?/y) === "[[";
    const key = this.key();
    this.need(/\]\]?/y);
    /** @type {Holder} */
    const holder = { inline: false, header: this.text.slice(start, this.at), members: [], start, end: 0 };
    let table = root;
    for (const [i, { name }] of key.entries()) {
      const addsItem = isList && i === key.length - 1;
      table = childOf(table, name, addsItem ? "list" : "table");
      if (addsItem) table.items.push(Object.assign(new Part(), { kind: "table" }));
      table = table.items.at(-1) ?? table;
      table.sections.push(holder);
    }
    table.holder = holder;
    return { table, holder };
  }
}

/** @param {Part} table @param {string} name @param {Part["kind"]} kind if it is new */
function childOf(table, name, kind) {
  const child = table.keys.get(name) ?? Object.assign(new Part(), { kind });
  table.keys.set(name, child);
  return child;
}

/** @param {string} text UTF-8 bytes, one to a character */
export function readTree(text) {
  const reader = new Reader(text);
  /** @type {Holder} */
  let holder = { inline: false, header: "", members: [], start: 0, end: 0 };
  const root = Object.assign(new Part(), { kind: "table", holder });
  /** @type {Part} */
  let table = root;
  for (reader.take(SPACE); reader.at < text.length; reader.take(SPACE)) {
    if (text[reader.at] === "[") ({ table, holder } = reader.header(root));
    else reader.pair(table, holder);
    reader.take(REST_OF_LINE);
    holder.end = reader.at;
  }
  return /** @type {Part} */ (root);
}
