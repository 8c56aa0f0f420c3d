// The WebSocket, which carries the same protocol as a terminal's socket, and comes back by itself.

/** @import { ClientMessage, ServerMessage } from "../generated/messages" */
/** @import { Session } from "./session.js" */
import { PREAMBLE, SERVER_SILENCE_MS } from "../generated/constants.js";
import { frame, Inbox } from "./frames.js";

const UNAVAILABLE = 503;
/** These come all the time, and change nothing but what is drawn on the canvas. */
const ON_CANVAS = ["Pixel", "Pixels", "Intents"];
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;

/**
 * @typedef {object} Network
 * @property {() => WebSocket} openSocket
 * @property {() => Promise<Response>} probe Makes a plain request to the server.
 */

export class Link {
  /** @type {WebSocket | null} */
  #socket = null;
  #lastHeard = 0;
  #retryAt = Infinity;
  #retryMs = FIRST_RETRY_MS;
  /** A picture is unpacked in the background, and what comes after it has to wait. */
  #handled = Promise.resolve();
  #network;
  #session;
  #onChange;

  /**
   * @param {Network} network
   * @param {Session} session
   * @param {(isOnCanvas: boolean) => void} onChange
   */
  constructor(network, session, onChange) {
    this.#network = network;
    this.#session = session;
    this.#onChange = onChange;
    this.#connect();
  }

  /** @param {ClientMessage} message */
  send(message) {
    if (this.#socket && this.#socket.readyState === this.#socket.OPEN)
      this.#socket.send(Uint8Array.from(frame("ClientMessage", message)));
  }

  handleTime() {
    const now = this.#session.cx.now();
    if (now - this.#lastHeard > SERVER_SILENCE_MS) this.#lose();
    if (now >= this.#retryAt && !this.#session.isFinished) this.#retry();
  }

  /**
   * Counts the time for which the device slept, and its clock with it, as silence.
   * @param {number} ms
   */
  handleSlept(ms) {
    this.#lastHeard -= ms;
  }

  #connect() {
    const [socket, inbox] = [
      this.#network.openSocket(),
      new Inbox("ServerMessage", PREAMBLE.length),
    ];
    this.#socket = socket;
    this.#lastHeard = this.#session.cx.now();
    socket.binaryType = "arraybuffer";
    socket.onopen = () =>
      socket.send(Uint8Array.from([...PREAMBLE, ...frame("ClientMessage", "UsePieces")]));
    socket.onclose = () => this.#lose();
    socket.onmessage = ({ data }) => {
      this.#lastHeard = this.#session.cx.now();
      for (const message of inbox.push(new Uint8Array(data))) this.#receive(message);
    };
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    if (typeof message !== "string" && "Piece" in message) {
      this.send("GotPiece");
      return this.#enqueue(() => this.#session.feed.handlePiece(message.Piece));
    }
    if (typeof message !== "string" && "Welcome" in message) this.#retryMs = FIRST_RETRY_MS;
    const isOnCanvas = typeof message !== "string" && ON_CANVAS.some((kind) => kind in message);
    this.#enqueue(() => this.#session.handleMessage(message), isOnCanvas);
  }

  #lose() {
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = null;
    this.#handleFailure();
  }

  /**
   * A plain request goes first. Firefox delays each WebSocket after one that has failed, by up to a
   * minute, and no browser says why one was refused.
   */
  async #retry() {
    this.#retryAt = Infinity;
    try {
      const response = await this.#network.probe();
      const text = await response.text();
      // A proxy has a 503 of its own, which is a whole page.
      const isAdvice =
        response.status === UNAVAILABLE &&
        response.headers.get("Content-Type")?.startsWith("text/plain");
      if (response.ok) this.#connect();
      else this.#handleFailure(isAdvice ? text.trim() : undefined);
    } catch {
      this.#handleFailure();
    }
  }

  /** @param {string} [why] */
  #handleFailure(why) {
    this.#retryAt = this.#session.cx.now() + this.#retryMs * (0.5 + Math.random() / 2);
    this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
    this.#enqueue(() => this.#session.handleDisconnected(why));
  }

  /** @param {() => void | Promise<void>} handle */
  #enqueue(handle, isOnCanvas = false) {
    this.#handled = this.#handled.then(handle).then(
      () => this.#onChange(isOnCanvas),
      (error) => reportError(error),
    );
  }
}
