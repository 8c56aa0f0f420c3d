// Turning a picture into a palette's colours, as src/formats/indexed_image.rs does for the terminal.

/** @import { Swatch } from "../generated/messages" */
import { CLEAR } from "../generated/constants.js";
import { clearAround, WHITE, withoutMargins } from "./background.js";
import { findGrid } from "./grid.js";

/** A picture is flat art if so few colours cover nine tenths of it. */
const FLAT_COLORS = 32;
const SAMPLE_PIXELS = 1 << 16;
/** Fewer dots than this may lie on a dot template's grid by chance. */
const FEWEST_DOTS = 4;
/** A tint counts for more the greyer a colour is, as in src/model/color.rs. */
const GREY_CHROMA = 0.04;
const GREY_TINT_WEIGHT = 15;
const RGB_TO_CONES = [
  [0.4122215, 0.5363325, 0.051446],
  [0.2119035, 0.6806995, 0.107397],
  [0.0883025, 0.2817188, 0.6299787],
];
const CONES_TO_OKLAB = [
  [0.2104543, 0.7936178, -0.004072],
  [1.9779985, -2.4285922, 0.4505937],
  [0.025904, 0.7827718, -0.8086758],
];
const TRANSPARENT = -1;

export class SourceImage {
  /** Each pixel as 0xRRGGBB, or `TRANSPARENT`. */
  #colors;
  #isFlat;
  #hasBackground;

  /** @param {{ width: number, height: number, data: Uint8ClampedArray }} image */
  constructor({ width, height, data }) {
    const colors = Int32Array.from({ length: width * height }, (_, index) => {
      const at = 4 * index;
      return data[at + 3] < 128
        ? TRANSPARENT
        : (data[at] << 16) | (data[at + 1] << 8) | data[at + 2];
    });
    const cropped = withoutMargins({ width, height, colors });
    const plain = cropped ?? withoutDots({ width, height, colors });
    this.#hasBackground = cropped !== null;
    this.width = plain.width;
    this.height = plain.height;
    this.#colors = plain.colors;
    this.#isFlat = isFlat(plain.colors);
  }

  /**
   * @param {{ width: number, height: number, cells: Uint8Array }} picture
   * @param {Swatch[]} palette
   */
  static of({ width, height, cells }, palette) {
    const data = new Uint8ClampedArray(4 * cells.length);
    cells.forEach((cell, at) => cell in palette && data.set([...palette[cell].rgb, 255], 4 * at));
    return new SourceImage({ width, height, data });
  }

  /** How many cells it has across and down, if it is enlarged pixel art. */
  findGrid() {
    return findGrid({ width: this.width, height: this.height, colors: this.#colors });
  }

  /**
   * Palette indices at a size no larger than the picture's own. Flat art gives each cell the commonest
   * colour that it covers, and so gains none; a photograph gives the average.
   * @param {number} width
   * @param {number} height
   * @param {Swatch[]} palette
   */
  toCells(width, height, palette) {
    const nearest = nearestIn(palette);
    const cells = Uint8Array.from({ length: width * height }, (_, index) => {
      const [left, right] = covered(index % width, width, this.width);
      const [top, bottom] = covered(Math.floor(index / width), height, this.height);
      const solid = [];
      for (let y = top; y < bottom; y++) {
        for (let x = left; x < right; x++) {
          const color = this.#colors[y * this.width + x];
          if (color !== TRANSPARENT) solid.push(color);
        }
      }
      if (2 * solid.length < (right - left) * (bottom - top)) return CLEAR;
      return this.#isFlat ? byFrequency(solid.map(nearest))[0][0] : nearest(average(solid));
    });
    if (this.#hasBackground) clearAround(cells, width, nearest(WHITE));
    return cells;
  }
}

/**
 * @param {number} index
 * @param {number} small
 * @param {number} large
 */
function covered(index, small, large) {
  return [index, index + 1].map((edge) => Math.floor((edge * large) / small));
}

/**
 * The picture in one of r/place's templates, which have a dot in the middle of each 3x3 pixels.
 * @param {{ width: number, height: number, colors: Int32Array }} image
 */
function withoutDots(image) {
  const isDot = (/** @type {number} */ index) =>
    (index % image.width) % 3 === 1 && Math.floor(index / image.width) % 3 === 1;
  if (image.colors.some((color, index) => color !== TRANSPARENT && !isDot(index))) return image;
  const colors = image.colors.filter((_, index) => isDot(index));
  if (colors.filter((color) => color !== TRANSPARENT).length < FEWEST_DOTS) return image;
  return {
    width: Math.floor((image.width + 1) / 3),
    height: Math.floor((image.height + 1) / 3),
    colors,
  };
}

/** @param {Int32Array} colors */
function isFlat(colors) {
  // An odd step keeps the sample from lining up in a few columns.
  const step = Math.floor(colors.length / SAMPLE_PIXELS) | 1;
  const sample = colors.filter((color, index) => index % step === 0 && color !== TRANSPARENT);
  const commonest = byFrequency(sample).slice(0, FLAT_COLORS);
  return commonest.reduce((sum, [, count]) => sum + count, 0) >= 0.9 * sample.length;
}

/**
 * Each value with its count, the commonest first.
 * @param {Iterable<number>} values
 */
function byFrequency(values) {
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

/** @param {number[]} colors */
function average(colors) {
  const channel = (/** @type {number} */ shift) =>
    Math.round(colors.reduce((sum, color) => sum + ((color >> shift) & 255), 0) / colors.length) <<
    shift;
  return channel(16) | channel(8) | channel(0);
}

/**
 * A function from a colour to the index of the one that looks most like it.
 * @param {Swatch[]} palette
 */
function nearestIn(palette) {
  const swatches = palette.map(({ rgb }) => oklab(rgb));
  /** @type {Map<number, number>} */
  const known = new Map();
  return (/** @type {number} */ color) => {
    let index = known.get(color);
    if (index === undefined) {
      const [l, a, b] = oklab([color >> 16, (color >> 8) & 255, color & 255]);
      const tintWeight = 1 + GREY_TINT_WEIGHT * Math.max(0, 1 - Math.hypot(a, b) / GREY_CHROMA);
      const differences = swatches.map(
        (it) => (it[0] - l) ** 2 + ((it[1] - a) ** 2 + (it[2] - b) ** 2) * tintWeight,
      );
      known.set(color, (index = differences.indexOf(Math.min(...differences))));
    }
    return index;
  };
}

/** @param {number[]} rgb */
function oklab(rgb) {
  const linear = rgb
    .map((byte) => byte / 255)
    .map((it) => (it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4));
  return multiply(CONES_TO_OKLAB, multiply(RGB_TO_CONES, linear).map(Math.cbrt));
}

/**
 * @param {number[][]} matrix
 * @param {number[]} vector
 */
function multiply(matrix, vector) {
  return matrix.map((row) => row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2]);
}
