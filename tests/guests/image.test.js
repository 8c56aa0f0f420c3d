// How the page turns a picture into a template.

import assert from "node:assert/strict";
import test from "node:test";
import { CLEAR } from "../../assets/web/generated/constants.js";
import { SourceImage } from "../../assets/web/ui/image.js";
import { PALETTE } from "./palette.js";

test("a picture is shrunk as in the terminal", () => {
  const cells = (side, to, colorAt) => {
    const data = Array.from({ length: side * side }, (_, index) =>
      colorAt(index % side, Math.floor(index / side), index),
    ).flat();
    return [...new SourceImage({ width: side, height: side, data }).toCells(to, to, PALETTE)];
  };
  const grey = (shade) => [shade, shade, shade, 255];
  assert.deepEqual(
    cells(3, 1, (x) => grey(x ? 255 : 0)),
    [0],
    "flat art gains no colour",
  );
  assert.deepEqual(
    cells(40, 1, (x, _, index) => grey((x % 2 ? 200 : 0) + (index % 53))),
    [2],
    "a photograph is averaged",
  );
  assert.deepEqual(
    cells(2, 2, (x) => [250, 9, 9, x ? 127 : 128]),
    [1, CLEAR, 1, CLEAR],
  );
  assert.deepEqual(
    cells(6, 2, (x, y) => [0, 0, 0, x % 3 === 1 && y % 3 === 1 ? 255 : 0]),
    [3, 3, 3, 3],
    "dots",
  );
});

test("a dark grey in a picture does not become a dark colour", () => {
  const palette = [
    [0x6d, 0, 0x1a],
    [0, 0, 0],
    [0x51, 0x52, 0x52],
  ].map((rgb) => ({ rgb }));
  const data = Uint8ClampedArray.from([0x18, 0x22, 0x28].flatMap((it) => [it, it, it, 255]));
  const cells = new SourceImage({ width: 3, height: 1, data }).toCells(3, 1, palette);
  assert.ok(!cells.includes(0), `${cells}`);
});

test("the grid of enlarged pixel art is found, and a photograph has none", () => {
  const shade = (column, row) => 60 * ((3 * column + row * row) % 5);
  const gridOf = (width, height, shadeAt) => {
    const data = new Uint8ClampedArray(4 * width * height);
    for (let at = 0; at < width * height; at++)
      data.fill(shadeAt(at % width, Math.floor(at / width), at), 4 * at, 4 * at + 3)[4 * at + 3] =
        255;
    return new SourceImage({ width, height, data }).findGrid();
  };
  for (const [columns, rows, width, height, noise] of [
    [7, 5, 700, 500, 1],
    [16, 16, 100, 100, 1],
    [20, 10, 300, 150, 13],
  ]) {
    const art = (x, y, at) =>
      shade(Math.floor((x * columns) / width), Math.floor((y * rows) / height)) +
      ((7 * at) % noise);
    assert.deepEqual(gridOf(width, height, art), { width: columns, height: rows });
  }
  assert.equal(
    gridOf(120, 90, (x, y) => (x * x + 31 * y * x) % 256),
    null,
  );
  assert.equal(
    gridOf(120, 90, (x, y) => x + y),
    null,
  );
});

test("the white around a drawing is left out, and the white in it is kept", () => {
  const rows = ["......", "..r...", ".r.r..", "..r...", "......"];
  const data = [...rows.join("")].flatMap((it) =>
    it === "r" ? [229, 0, 0, 255] : [253, 255, 250, 255],
  );
  const image = new SourceImage({ width: 6, height: 5, data });
  assert.deepEqual(
    [...image.toCells(image.width, image.height, PALETTE)],
    [CLEAR, 1, CLEAR, 1, 0, 1, CLEAR, 1, CLEAR],
  );
});
