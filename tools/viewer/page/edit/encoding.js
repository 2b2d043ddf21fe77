// The editor holds a file as a string of its UTF-8 bytes, one to a character. Whatever it does not edit, even a
// comment in another encoding, is then saved exactly as it was.

/** @param {Uint8Array} bytes */
const byteString = (bytes) => Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
/** @param {string} text */
const bytesOf = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0));

/** @param {string} text */
export const toUtf8 = (text) => byteString(new TextEncoder().encode(text));
/** @param {string} text */
export const fromUtf8 = (text) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytesOf(text));

/**
 * Tells UTF-16 and UTF-32 as the scenario's reader does.
 * @param {Uint8Array} bytes
 * @returns {{text: string, encode: (text: string) => Uint8Array<ArrayBuffer>}}
 */
export function decodeFile(bytes) {
  const start = byteString(bytes.subarray(0, 4));
  const is32 = start === "\xff\xfe\0\0" || start === "\0\0\xfe\xff";
  const is16 = /^(\xff\xfe|\xfe\xff)/.test(start) || (bytes.length > 1 && (bytes[0] === 0) !== (bytes[1] === 0));
  if (!is32 && !is16) return { text: byteString(bytes), encode: bytesOf };

  const width = is32 ? 4 : 2;
  const little = bytes[0] !== 0 && bytes[0] !== 0xfe;
  const data = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const units = Array.from({ length: bytes.length / width }, (_, i) =>
    data[is32 ? "getUint32" : "getUint16"](i * width, little),
  );
  return {
    text: toUtf8(units.map((unit) => String.fromCodePoint(unit)).join("")),
    encode(text) {
      const characters = is32 ? [...fromUtf8(text)] : fromUtf8(text).split("");
      const out = new DataView(new ArrayBuffer(characters.length * width));
      characters.forEach((each, i) =>
        out[is32 ? "setUint32" : "setUint16"](i * width, each.codePointAt(0) ?? 0, little),
      );
      return new Uint8Array(out.buffer);
    },
  };
}
