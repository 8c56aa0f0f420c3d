// Finding the grid of pixel art that has been saved enlarged.

/** Smaller cells cannot be told from the art's own blocks of colour. */
const SMALLEST_CELL = 3;
/** Two colours differ if their channels do by this much in all. A JPEG's noise is less. */
const LEAST_DIFFERENCE = 48;
/** A line between two columns or rows is an edge if it has this many such pairs. */
const SHORTEST_EDGE = 3;

/** @typedef {{ width: number, height: number, colors: Int32Array }} Colors Each is 0xRRGGBB, or negative if transparent. */

/**
 * The fewest square cells that fill the picture, and have all of its edges on their borders.
 * @param {Colors} image
 */
export function findGrid(image) {
  const { width, height } = image;
  const [across, down] = [edges(image, width, 1), edges(image, height, width)];
  if (across.length + down.length < 2) return null;
  for (let columns = 1; columns <= width / SMALLEST_CELL; columns++) {
    const rows = Math.round((height * columns) / width);
    const isSquare = Math.abs((rows * width) / columns - height) <= 1;
    if (isSquare && fits(across, width / columns) && fits(down, height / rows))
      return { width: columns, height: rows };
  }
  return null;
}

/**
 * Where the edges are along one axis.
 * @param {Colors} image
 * @param {number} length The axis's.
 * @param {number} stride From one pixel to the next along it.
 */
function edges({ colors }, length, stride) {
  const pairs = new Uint32Array(length);
  for (let index = 0; index < colors.length; index++) {
    const at = Math.floor(index / stride) % length;
    if (at && differ(colors[index], colors[index - stride])) pairs[at]++;
  }
  return [...pairs.keys()].filter((at) => pairs[at] >= SHORTEST_EDGE);
}

/**
 * @param {number} a
 * @param {number} b
 */
export function differ(a, b) {
  if (a === b || a < 0 || b < 0) return a !== b;
  const channel = (/** @type {number} */ shift) =>
    Math.abs(((a >> shift) & 255) - ((b >> shift) & 255));
  return channel(16) + channel(8) + channel(0) >= LEAST_DIFFERENCE;
}

/**
 * An edge may be a little off, since rounding moves it and compression blurs it.
 * @param {number[]} edges
 * @param {number} cell
 */
function fits(edges, cell) {
  const slack = Math.min(4, Math.max(0.75, cell / 12));
  return edges.every((at) => Math.abs(at - Math.round(at / cell) * cell) <= slack);
}
