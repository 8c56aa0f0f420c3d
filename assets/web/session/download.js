// The binary messages, which src/gateway/web/messages.rs describes.

/** @import { Delta, PictureHeader } from "../generated/messages" */
import { Picture } from "./picture.js";

/**
 * @param {ArrayBuffer} bytes
 * @returns {Generator<Delta>}
 */
export function* decodePixels(bytes) {
  const view = new DataView(bytes);
  for (let at = 0; at < view.byteLength; at += 6) {
    const [x, y, color] = [at, at + 2, at + 4].map((offset) => view.getUint16(offset, true));
    yield { x, y, color };
  }
}

/** A picture that is arriving in pieces. */
export class Download {
  /** What has been placed since the picture was taken. @type {Delta[]} */
  newerPixels = [];
  /** @type {ArrayBuffer[]} */
  #pieces = [];
  #bytes = 0;
  #header;

  /** @param {PictureHeader} header */
  constructor(header) {
    this.#header = header;
  }

  /** From 0 to 1. */
  get progress() {
    return this.#bytes / this.#header.zlib_bytes;
  }

  /**
   * Gives the picture with its last piece.
   * @param {ArrayBuffer} piece
   */
  async add(piece) {
    this.#pieces.push(piece);
    this.#bytes += piece.byteLength;
    if (this.progress < 1) return null;
    const { area, depth } = this.#header;
    const inflated = new Blob(this.#pieces)
      .stream()
      .pipeThrough(new DecompressionStream("deflate"));
    const bytes = new Uint8Array(await new Response(inflated).arrayBuffer());
    const picture = new Picture(
      area,
      depth === 4 ? halves(bytes, area.width * area.height) : bytes,
    );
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
