// A snapshot or a template that is arriving in pieces.

/** @import { Area, Pixel, Snapshot } from "../generated/messages" */
import { Inbox, joined } from "./frames.js";
import { Picture } from "./picture.js";

export class Download {
  /** What has been placed since the picture was taken. @type {Pixel[]} */
  newerPixels = [];
  /** Whether its pieces are on their way. */
  isRunning = true;
  bytes = 0;
  /** @type {Uint8Array[]} */
  #pieces = [];
  #total;

  /**
   * @param {{ bytes: number, tag: number, from: number }} announced
   * @param {Download | null} earlier The one that it goes on with, unless it starts at 0.
   */
  constructor({ bytes, tag, from }, earlier) {
    this.#total = bytes;
    this.tag = tag;
    if (from && earlier) [this.#pieces, this.bytes] = [earlier.#pieces, from];
  }

  /** From 0 to 1. */
  get progress() {
    return this.bytes / this.#total;
  }

  /**
   * Returns whether it was the last.
   * @param {Uint8Array} piece
   */
  add(piece) {
    this.#pieces.push(piece);
    this.bytes += piece.length;
    return this.bytes >= this.#total;
  }

  /** With how many pixels of the history the picture holds. A template that has been taken away has none. */
  async finish() {
    const [message] = new Inbox("ServerMessage", 0).push(joined(this.#pieces));
    const snapshot = typeof message === "object" && "Snapshot" in message && message.Snapshot;
    const template = typeof message === "object" && "Template" in message && message.Template;
    const picture = await (snapshot
      ? unpackSnapshot(snapshot)
      : template && unpack(template.area, 8, template.zlib));
    if (!picture) return null;
    for (const pixel of this.newerPixels) picture.set(pixel);
    return { picture, position: (snapshot ? snapshot.position : 0) + this.newerPixels.length };
  }
}

/** @param {Snapshot} snapshot */
export function unpackSnapshot({ size, depth, zlib }) {
  return unpack({ corner: { x: 0, y: 0 }, ...size }, depth, zlib);
}

/**
 * @param {Area} area
 * @param {number} depth
 * @param {Uint8Array<ArrayBuffer>} zlib
 */
async function unpack(area, depth, zlib) {
  const inflated = new Blob([zlib]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(inflated).arrayBuffer());
  return new Picture(area, depth === 4 ? halves(bytes, area.width * area.height) : bytes);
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
