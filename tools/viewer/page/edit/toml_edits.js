// Changes to a TOML text that touch as little as they can, in the style that the text has already.

/** @import {Holder, Member, Part, Span} from "./toml_tree.js" */
import { fromUtf8, toUtf8 } from "./encoding.js";
import { readTree } from "./toml_tree.js";

/** @typedef {(string | number)[]} Path */
/** @typedef {string | number | boolean | object} Value */
/** @typedef {Span & {text: string}} Splice */

/** @type {(text: string, ...splices: Splice[]) => string} */
const spliced = (text, ...splices) =>
  splices
    .sort((a, b) => b.start - a.start)
    .reduce((whole, each) => whole.slice(0, each.start) + each.text + whole.slice(each.end), text);

/** @type {(at: number, text: string) => Splice} */
const put = (at, text) => ({ start: at, end: at, text });

/** @param {string} text */
const newlineOf = (text) => /\r*\n|\r/.exec(text)?.[0] ?? "\n";

/** The blanks before a place, or null if it does not begin its line. @param {string} text @param {number} at */
function indentAt(text, at) {
  let start = at;
  while (text[start - 1] === " " || text[start - 1] === "\t") start--;
  return start === 0 || "\r\n".includes(text[start - 1]) ? text.slice(start, at) : null;
}

/**
 * What follows a member and its comma on their line, if that is only a comment.
 * @param {string} text
 * @param {Member} member
 */
function tailOf(text, member) {
  const pattern = /([ \t]*,)?([ \t]*(?:#[^\r\n]*)?)(?=[\r\n]|$)/y;
  pattern.lastIndex = member.end;
  const found = pattern.exec(text);
  return found && pattern.lastIndex > member.comma
    ? { start: pattern.lastIndex - found[2].length, end: pattern.lastIndex }
    : null;
}

/** @type {(value: Value, newline: string) => string} */
function written(value, newline) {
  if (typeof value === "string") return toUtf8(JSON.stringify(fromUtf8(toUtf8(value))).replaceAll("\x7f", "\\u007f"));
  if (typeof value !== "object") return String(value);
  if (!Array.isArray(value)) return `{ ${pairsOf(value, newline).join(", ")} }`;
  const items = value.map((item) => written(item, newline));
  return typeof value[0] === "object"
    ? `[${newline}${items.map((item) => `  ${item},${newline}`).join("")}]`
    : `[${items.join(", ")}]`;
}

/** @type {(table: object, newline: string) => string[]} */
const pairsOf = (table, newline) =>
  Object.entries(table)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key} = ${written(value, newline)}`);

/** @param {string} text @param {Holder} holder @param {number} index among its members @param {string} member */
function withMember(text, holder, index, member) {
  const newline = newlineOf(text);
  const [before, after] = [holder.members[index - 1], holder.members[index]];
  if (!holder.inline)
    return spliced(text, put(holder.end, newline + (indentAt(text, (before ?? holder).start) ?? "") + member));
  if (text[holder.start] === "{") {
    return spliced(text, before ? put(before.end, `, ${member}`) : { ...holder, text: `{ ${member} }` });
  }
  if (!before && !after) {
    const isOpen = /[\r\n]/.test(text.slice(holder.start, holder.end));
    const line = `  ${member},${newline}`;
    return spliced(text, put(holder.end - 1, isOpen ? line : newline + line));
  }
  const indent = indentAt(text, (before ?? after).start);
  if (!before) return spliced(text, put(after.start, `${member},${indent === null ? " " : newline + indent}`));
  const tail = tailOf(text, before);
  if (indent === null || !tail) return spliced(text, put(before.end, `, ${member}`));
  const added = spliced(text, put(tail.end, newline + indent + member + (before.comma < 0 ? "" : ",")));
  return before.comma < 0 ? spliced(added, put(before.end, ",")) : added;
}

/** Whole lines go with the line break before them. @param {string} text @param {Span} span @param {RegExp} gap */
function cutLines(text, span, gap) {
  const recent = text.slice(Math.max(span.start - 200, 0), span.start);
  return { start: span.start - (gap.exec(recent)?.[0].length ?? 0), end: span.end, text: "" };
}

/** @param {string} text @param {Holder} holder @param {Member} member */
function withoutMember(text, holder, member) {
  const tail = tailOf(text, member);
  if (tail && indentAt(text, member.start) !== null)
    return spliced(text, cutLines(text, { ...member, end: tail.end }, /(\r*\n|\r)?[ \t]*$/));
  const index = holder.members.indexOf(member);
  const comma = member.comma >= 0 ? member.comma : (holder.members[index - 1]?.comma ?? -1);
  if (comma < 0) return spliced(text, { ...member, text: "" });
  // Any comment between a member and that comma stays.
  const [start, end] =
    member.comma >= 0 ? [member.start, holder.members[index + 1]?.start ?? comma + 1] : [comma, member.end];
  const gap = text.slice(member.comma >= 0 ? member.end : comma, member.comma >= 0 ? end : member.start);
  if (/^[ \t,]*$/.test(gap)) return spliced(text, { start, end, text: "" });
  return spliced(text, { ...member, text: "" }, { start: comma, end: comma + 1, text: "" });
}

/**
 * Sets a key, making the tables above it as needed. The first of them must exist.
 * @param {string} text @param {Path} path @param {Value | undefined} value undefined removes the key
 * @returns {string}
 */
export function set(text, path, value) {
  if (value === undefined) return remove(text, path);
  const root = readTree(text);
  const place = root.find(path)?.place;
  if (place) return spliced(text, { ...place.value, text: written(value, newlineOf(text)) });
  const [key, parent] = [path[path.length - 1], root.find(path.slice(0, -1))];
  if (!parent?.holder) return set(text, path.slice(0, -1), { [key]: value });
  const pair = `${parent.prefix}${key} = ${written(value, newlineOf(text))}`;
  return withMember(text, parent.holder, parent.holder.members.length, pair);
}

/** Removes a key, or an item of a list. @param {string} text @param {Path} path */
export function remove(text, path) {
  const part = readTree(text).find(path);
  if (part?.place) return withoutMember(text, part.place.among, part.place.member);
  const cuts = (part?.sections ?? []).map((section) => cutLines(text, section, /([ \t]*(\r*\n|\r)){0,2}[ \t]*$/));
  return spliced(text, ...cuts);
}

/**
 * Puts a table into a list of tables, which is made if there is none.
 * @param {string} text @param {Path} path @param {number} index @param {object} table
 */
export function insert(text, path, index, table) {
  const newline = newlineOf(text);
  const list = readTree(text).find(path);
  if (list?.holder) return withMember(text, list.holder, index, written(table, newline));
  if (!list && path.length > 1) return set(text, path, [table]);

  const model = list?.items[Math.max(index - 1, 0)].sections ?? [];
  const indent = model.length > 0 ? (indentAt(text, model[0].start) ?? "") : "";
  const section = [model[0]?.header ?? `[[${path[0]}]]`, ...pairsOf(table, newline)].join(newline + indent);
  const gap = newline + newline + indent;
  if (list && index > 0) return spliced(text, put(model[model.length - 1].end, gap + section));
  if (list) return spliced(text, put(model[0].start, section + gap));
  const lead = text === "" ? "" : /[\r\n]$/.test(text) ? newline : newline + newline;
  return text + lead + section + newline;
}

/**
 * Swaps two items of a list, each with the comment on its line.
 * @param {string} text
 * @param {Path} path
 * @param {number} a
 * @param {number} b
 */
export function swap(text, path, a, b) {
  const list = readTree(text).find(path);
  /** @type {(part: Part | undefined) => (Span | null | undefined)[]} */
  const spansOf = (part) => (part?.place ? [part.place.value, tailOf(text, part.place.member)] : [part?.holder]);
  const [first, second] = [spansOf(list?.items[a]), spansOf(list?.items[b])];
  /** @type {(to: Span, from: Span) => Splice} */
  const copy = (to, from) => ({ ...to, text: text.slice(from.start, from.end) });
  const splices = first.flatMap((one, i) => {
    const other = second[i];
    return one && other ? [copy(one, other), copy(other, one)] : [];
  });
  return spliced(text, ...splices);
}
