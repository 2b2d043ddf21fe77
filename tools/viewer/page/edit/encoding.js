// The editor holds the program's UTF-8 as a string of bytes, one to a character. Whatever it does not edit, even a
// comment in another encoding, is then handed back exactly as it was.

/** @param {Uint8Array} bytes */
export const byteString = (bytes) => Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
/** @param {string} text */
export const bytesOf = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0));

/** @param {string} text */
export const toUtf8 = (text) => byteString(new TextEncoder().encode(text));
/** @param {string} text */
export const fromUtf8 = (text) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytesOf(text));
