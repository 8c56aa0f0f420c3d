// A snapshot or a template that is arriving in pieces.

/** @import { Delta, Point, Snapshot } from "../generated/messages" */
import { Inbox, joined } from "./frames.js";
import { Picture } from "./picture.js";

export class Download {
  /** What has been placed since the picture was taken. @type {Delta[]} */
  newerPixels = [];
  /** @type {Uint8Array[]} */
  #pieces = [];
  #bytes = 0;
  #total;

  /** @param {number} total How many bytes are to come. */
  constructor(total) {
    this.#total = total;
  }

  /** From 0 to 1. */
  get progress() {
    return this.#bytes / this.#total;
  }

  /**
   * Returns whether it was the last.
   * @param {Uint8Array} piece
   */
  add(piece) {
    this.#pieces.push(piece);
    this.#bytes += piece.length;
    return this.#bytes >= this.#total;
  }

  /** Null for a template that has been taken away. */
  async finish() {
    const [message] = new Inbox("ServerMessage", 0).push(joined(this.#pieces));
    if (typeof message === "string") return null;
    if ("Snapshot" in message) return this.#unpack({ x: 0, y: 0 }, message.Snapshot);
    const template = "Template" in message ? message.Template : null;
    return template && this.#unpack(template.corner, template.picture);
  }

  /**
   * @param {Point} corner
   * @param {Snapshot} snapshot
   */
  async #unpack(corner, { width, height, depth, zlib }) {
    const inflated = new Blob([zlib]).stream().pipeThrough(new DecompressionStream("deflate"));
    const bytes = new Uint8Array(await new Response(inflated).arrayBuffer());
    const cells = depth === 4 ? halves(bytes, width * height) : bytes;
    const picture = new Picture({ corner, width, height }, cells);
    for (const pixel of this.newerPixels) picture.set(pixel);
    return picture;
  }
}

/**
 * @param {Uint8Array} bytes
 * @param {number} count
 */
function halves(bytes, count) {
  const cells = new Uint8Array(count);
  for (let index = 0; index < count; index++)
    cells[index] = (bytes[index >> 1] >> (index % 2 ? 0 : 4)) & 15;
  return cells;
}
