// Values in postcard's encoding, which docs/reference/protocol.md describes. Whole numbers are exact up to 2^53.

/** @import { Format } from "./types" */
import { SCHEMA } from "../generated/schema.js";

/** The bytes ended in the middle of a value. */
export class Incomplete extends Error {}

export class Reader {
  #bytes;
  at = 0;

  /** @param {Uint8Array<ArrayBuffer>} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  /**
   * @param {Format} format
   * @returns {any}
   */
  read(format) {
    if (typeof format === "string") return this.#readPlain(format);
    if ("type" in format) return this.read(SCHEMA[format.type]);
    if ("option" in format) return this.#byte() ? this.read(format.option) : null;
    if ("list" in format)
      return Array.from({ length: this.#varint() }, () => this.read(format.list));
    if ("tuple" in format) return format.tuple.map((part) => this.read(part));
    if ("fields" in format)
      return Object.fromEntries(format.fields.map(([name, field]) => [name, this.read(field)]));
    // A newer server may know more variants.
    const [name, content] = format.variants[this.#varint()] ?? ["Unknown", null];
    return content ? { [name]: this.read(content) } : name;
  }

  /**
   * @param {Format & string} format
   * @returns {unknown}
   */
  #readPlain(format) {
    if (format === "bool") return this.#byte() === 1;
    if (format === "byte") return this.#byte();
    const number = this.#varint();
    if (format === "unsigned") return number;
    if (format === "signed") return number % 2 ? -(number + 1) / 2 : number / 2;
    if (this.at + number > this.#bytes.length) throw new Incomplete();
    const bytes = this.#bytes.subarray(this.at, (this.at += number));
    return format === "string" ? new TextDecoder().decode(bytes) : bytes;
  }

  #byte() {
    if (this.at === this.#bytes.length) throw new Incomplete();
    return this.#bytes[this.at++];
  }

  #varint() {
    for (let number = 0, weight = 1; ; weight *= 128) {
      const byte = this.#byte();
      number += (byte % 128) * weight;
      if (byte < 128) return number;
    }
  }
}

/**
 * @param {Format} format
 * @param {any} value
 * @returns {number[]}
 */
export function encode(format, value) {
  if (typeof format === "string") return encodePlain(format, value);
  if ("type" in format) return encode(SCHEMA[format.type], value);
  if ("option" in format) return value === null ? [0] : [1, ...encode(format.option, value)];
  if ("list" in format)
    return [...varint(value.length), ...[...value].flatMap((item) => encode(format.list, item))];
  if ("tuple" in format) return format.tuple.flatMap((part, index) => encode(part, value[index]));
  if ("fields" in format)
    return format.fields.flatMap(([name, field]) => encode(field, value[name]));
  const name = typeof value === "string" ? value : Object.keys(value)[0];
  const index = format.variants.findIndex(([known]) => known === name);
  const [, content] = format.variants[index];
  return [...varint(index), ...(content ? encode(content, value[name]) : [])];
}

/**
 * @param {Format & string} format
 * @param {any} value
 */
function encodePlain(format, value) {
  if (format === "bool" || format === "byte") return [Number(value)];
  if (format === "unsigned") return varint(value);
  if (format === "signed") return varint(value < 0 ? -2 * value - 1 : 2 * value);
  const bytes = format === "string" ? new TextEncoder().encode(value) : value;
  return [...varint(bytes.length), ...bytes];
}

/**
 * @param {number} number
 * @returns {number[]}
 */
function varint(number) {
  if (!Number.isSafeInteger(number) || number < 0) throw new RangeError(`cannot send ${number}`);
  return number < 128 ? [number] : [128 + (number % 128), ...varint(Math.floor(number / 128))];
}
