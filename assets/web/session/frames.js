// From a stream of bytes to the protocol's messages, and back.

/** @import { Messages } from "./types" */
import { encode, Incomplete, Reader } from "./postcard.js";

/**
 * @template {keyof Messages} Type
 * @param {Type} type
 * @param {Messages[Type]} message
 */
export function frame(type, message) {
  return encode("bytes", encode({ type }, message));
}

/** @template {keyof Messages} Type */
export class Inbox {
  #unread = new Uint8Array();
  #type;
  #toSkip;

  /**
   * @param {Type} type
   * @param {number} preambleBytes
   */
  constructor(type, preambleBytes) {
    this.#type = type;
    this.#toSkip = preambleBytes;
  }

  /**
   * Returns the messages that these bytes complete.
   * @param {Uint8Array} bytes
   * @returns {Messages[Type][]}
   */
  push(bytes) {
    const skipped = Math.min(this.#toSkip, bytes.length);
    this.#toSkip -= skipped;
    const all = joined([this.#unread, bytes.subarray(skipped)]);
    const reader = new Reader(all);
    const bodies = [];
    try {
      for (this.#unread = all; this.#unread.length; this.#unread = all.subarray(reader.at))
        bodies.push(reader.read("bytes"));
    } catch (error) {
      if (!(error instanceof Incomplete)) throw error;
    }
    return bodies.map((body) => new Reader(body).read({ type: this.#type }));
  }
}

/** @param {Uint8Array[]} parts */
export function joined(parts) {
  const all = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    all.set(part, at);
    at += part.length;
  }
  return all;
}
