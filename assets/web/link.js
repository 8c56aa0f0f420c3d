// The WebSocket, which comes back by itself.

/** @import { Message } from "./types" */

/** The server sends something at least every 5 s. */
const SILENCE_MS = 8000;
const UNAVAILABLE = 503;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;

export class Link {
  /** @type {WebSocket | null} */
  #socket = null;
  #lastHeard = 0;
  #retryMs = FIRST_RETRY_MS;
  /** A picture is unpacked in the background, and what comes after it has to wait. */
  #handled = Promise.resolve();
  /** While this is set, a lost connection is not looked for. */
  isFinished = false;

  /**
   * @param {(message: Message | ArrayBuffer) => Promise<void>} onMessage
   * @param {() => void} onDisconnect
   * @param {(why: string) => void} onRefused
   */
  constructor(onMessage, onDisconnect, onRefused) {
    this.onMessage = onMessage;
    this.onDisconnect = onDisconnect;
    this.onRefused = onRefused;
    // A phone that slept still has a socket, but nobody is at the other end of it.
    const checkSilence = () => {
      if (this.#socket && Math.abs(Date.now() - this.#lastHeard) > SILENCE_MS) this.#lose();
    };
    setInterval(checkSilence, 1000);
    document.addEventListener("visibilitychange", checkSilence);
    this.#connect();
  }

  /** @param {object | string} message */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  #connect() {
    if (this.isFinished) return;
    const address = new URL("play", location.href);
    address.protocol = location.protocol.replace("http", "ws");
    this.#socket = new WebSocket(address);
    this.#socket.binaryType = "arraybuffer";
    this.#lastHeard = Date.now();
    this.#socket.onclose = () => this.#lose();
    this.#socket.onmessage = ({ data }) => {
      const message = typeof data === "string" ? JSON.parse(data) : data;
      this.#lastHeard = Date.now();
      if (message.Welcome) this.#retryMs = FIRST_RETRY_MS;
      this.#enqueue(() => this.onMessage(message));
    };
  }

  #lose() {
    if (!this.#socket) return;
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = null;
    this.#enqueue(this.onDisconnect);
    if (!this.isFinished) this.#askWhyRefused();
    setTimeout(() => this.#connect(), this.#retryMs * (0.5 + Math.random() / 2));
    this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
  }

  /** A browser hides why a WebSocket was refused, but a plain request meets the same limit. */
  async #askWhyRefused() {
    try {
      const response = await fetch("icon.svg", { signal: AbortSignal.timeout(LONGEST_RETRY_MS) });
      const why = await response.text();
      if (response.status === UNAVAILABLE) this.#enqueue(() => this.onRefused(why.trim()));
    } catch {
      // The server cannot be reached at all, which the page says already.
    }
  }

  /** @param {() => void | Promise<void>} handle */
  #enqueue(handle) {
    this.#handled = this.#handled.then(handle).catch(reportError);
  }
}
