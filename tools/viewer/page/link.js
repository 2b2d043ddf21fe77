// The WebSocket to the program. session.hpp describes what crosses it.

/** @typedef {Record<string, string | number | boolean>} Parameters */

export class Link {
  /** @type {Map<string, (head: never, bytes: ArrayBuffer) => void>} */
  #listeners = new Map();
  #socket = new WebSocket(new URL("viewer/socket", location.href.replace(/^http/, "ws")));

  /** @param {(reason: string) => void} onEnd */
  constructor(onEnd) {
    let reason = "The program has stopped. Reload the page once it runs again.";
    this.on("error", (/** @type {{message: string}} */ head) => (reason = `Stopped: ${head.message}`));
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onclose = () => onEnd(reason);
    this.#socket.onmessage = (/** @type {MessageEvent<ArrayBuffer>} */ { data }) => {
      const end = new Uint8Array(data).indexOf(10);
      const head = JSON.parse(new TextDecoder().decode(new Uint8Array(data, 0, end)));
      this.#listeners.get(head.type)?.(/** @type {never} */ (head), data.slice(end + 1));
    };
  }

  get isOpen() {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  /**
   * @template Head
   * @param {string} type
   * @param {(head: Head, bytes: ArrayBuffer) => void} listener
   */
  on(type, listener) {
    this.#listeners.set(type, listener);
  }

  /**
   * @param {string} what
   * @param {Parameters} [parameters]
   * @param {Uint8Array} [bytes]
   */
  ask(what, parameters = {}, bytes = new Uint8Array()) {
    const query = Object.entries(parameters).map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
    const line = new TextEncoder().encode(`${what}?${query.join("&")}\n`);
    const message = new Uint8Array(line.length + bytes.length);
    message.set(line);
    message.set(bytes, line.length);
    if (this.isOpen) this.#socket.send(message);
  }
}
