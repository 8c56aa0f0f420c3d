// A snapshot or a template that is arriving in pieces.

/** @import { Area, Pixel, Snapshot } from "../generated/messages" */
import { Inbox, joined } from "./frames.js";
import { Picture } from "./picture.js";

export class Download {
  /** What has been placed since the picture was taken. @type {Pixel[]} */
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
    if ("Snapshot" in message) return this.#withNewerPixels(unpackSnapshot(message.Snapshot));
    const template = "Template" in message ? message.Template : null;
    return template && this.#withNewerPixels(unpack(template.area, 8, template.zlib));
  }

  /** @param {Promise<Picture>} unpacking */
  async #withNewerPixels(unpacking) {
    const picture = await unpacking;
    for (const pixel of this.newerPixels) picture.set(pixel);
    return picture;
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
