// Draws the canvas and all that is over it, bottom layer first.

/** @import { Area, Intent, Pixel, Position as Point, Swatch } from "../generated/messages" */
/** @import { Picture } from "../session/picture.js" */
/** @import { View } from "./view.js" */
import { bitmapOf } from "./bitmap.js";
import { css } from "./dom.js";

/** From this scale on, pixels are large enough for a grid and for a template's dots. */
const DETAIL_SCALE = 10;
/** On this grey, black stands out as white does. */
const VEIL = "#404040c0";
const MOST_NAMES = 12;
const [DARK, LIGHT, ACCENT, WARNING] = ["#111", "#fff", "#87d7ff", "#ffd75f"];
/** How far the ring of a landing spreads, in CSS pixels. */
const [OWN_RING_PX, OTHER_RING_PX] = [40, 10];

/**
 * All that is drawn. Each part is replaced when it changes, so comparing two scenes is quick.
 * @typedef {object} Scene
 * @property {Picture | null} canvas
 * @property {Swatch[]} palette
 * @property {Picture | null} [lit] All else is dimmed.
 * @property {Picture | null} [template]
 * @property {boolean} [isMovingTemplate]
 * @property {boolean} [hasGrid]
 * @property {Area[]} [fences]
 * @property {Intent[]} [intents]
 * @property {{ pixel: Pixel }[]} [queued]
 * @property {Point[]} [stroke]
 * @property {Pixel | null} [sending]
 * @property {Point | null} [hovered]
 * @property {Point | null} [chosen] A pixel whose story is told.
 * @property {Point | null} [selected]
 * @property {number} [color]
 * @property {boolean} [isArmed]
 * @property {{ pixel: Pixel, isOwn: boolean, progress: number }[] | null} [landings]
 */

/**
 * @param {HTMLCanvasElement} screen
 * @param {View} view
 * @param {Scene} scene
 * @param {number} density Dots for each CSS pixel.
 */
export function paint(screen, view, scene, density) {
  const { canvas, lit, template, queued = [], selected, color = 0 } = scene;
  const painter = new Painter(screen, view, scene.palette, density);
  if (!canvas) return;
  painter.picture(canvas, 1);
  if (lit) {
    Object.assign(painter.brush, { fillStyle: VEIL }).fillRect(...painter.box(lit));
    painter.picture(lit, 1);
  }
  if (template && scene.isMovingTemplate) {
    painter.picture(template, 0.75);
    painter.outline(template, ACCENT, { dashes: [6, 6] });
  } else if (template) painter.template(template, canvas);
  if (scene.hasGrid && view.scale >= DETAIL_SCALE) painter.grid();
  for (const area of scene.fences ?? []) painter.outline(area, WARNING, { dashes: [6, 6] });
  scene.intents?.forEach(({ name, position }, index) =>
    painter.intent(position, index < MOST_NAMES ? name : ""),
  );
  if (scene.sending) painter.dot(scene.sending, 0.7);
  for (const { pixel } of queued) painter.dot(pixel, 0.7);
  if (queued.length) painter.outline(areaOf(queued[0].pixel), LIGHT, { dashes: [3, 3] });
  for (const point of scene.stroke ?? []) painter.dot({ ...point, color }, 0.85);
  for (const landing of scene.landings ?? []) painter.landing(landing);
  if (scene.hovered) painter.outline(areaOf(scene.hovered), LIGHT, { thickness: 1 });
  if (scene.chosen) painter.outline(areaOf(scene.chosen), ACCENT);
  if (selected) painter.cursor({ ...selected, color }, scene.isArmed ?? false);
}

/** @param {Point} pixel */
function areaOf(pixel) {
  return { corner: pixel, width: 1, height: 1 };
}

class Painter {
  /**
   * Clears the screen.
   * @param {HTMLCanvasElement} screen
   * @param {View} view
   * @param {Swatch[]} palette
   * @param {number} density
   */
  constructor(screen, view, palette, density) {
    const [width, height] = [view.size.width, view.size.height].map((side) =>
      Math.round(side * density),
    );
    if (screen.width !== width || screen.height !== height)
      Object.assign(screen, { width, height });
    this.brush = /** @type {CanvasRenderingContext2D} */ (screen.getContext("2d"));
    this.view = view;
    this.palette = palette;
    this.brush.resetTransform();
    this.brush.clearRect(0, 0, width, height);
    this.brush.scale(density, density);
    this.brush.imageSmoothingEnabled = density === devicePixelRatio && view.scale * density < 1;
  }

  /**
   * @param {Area} area
   * @returns {[number, number, number, number]}
   */
  box({ corner, width, height }) {
    const { x, y } = this.view.toScreen(corner);
    return [x, y, width * this.view.scale, height * this.view.scale];
  }

  /**
   * @param {Picture} picture
   * @param {number} opacity
   */
  picture(picture, opacity) {
    this.brush.globalAlpha = opacity;
    this.brush.drawImage(bitmapOf(picture, this.palette), ...this.box(picture));
    this.brush.globalAlpha = 1;
  }

  /**
   * Up close, each wrong pixel gets a dot of the right colour.
   * @param {Picture} template
   * @param {Picture} canvas
   */
  template(template, canvas) {
    if (this.view.scale < DETAIL_SCALE) return this.picture(template, 0.35);
    const { corner, width, height } = this.view.area;
    for (let y = corner.y; y < corner.y + height; y++) {
      for (let x = corner.x; x < corner.x + width; x++) {
        const color = template.get({ x, y });
        if (color !== undefined && color !== canvas.get({ x, y })) this.dot({ x, y, color }, 0.36);
      }
    }
  }

  grid() {
    const { area, scale } = this.view;
    const [left, top, width, height] = this.box(area);
    this.brush.fillStyle = "#8882";
    for (let column = 1; column < area.width; column++)
      this.brush.fillRect(left + column * scale, top, 0.5, height);
    for (let row = 1; row < area.height; row++)
      this.brush.fillRect(left, top + row * scale, width, 0.5);
  }

  /**
   * @param {Pixel} pixel
   * @param {number} side As a part of the pixel's.
   */
  dot({ x, y, color }, side) {
    const margin = (1 - side) / 2;
    this.brush.fillStyle = css(this.palette[color]);
    this.brush.fillRect(
      ...this.box({ corner: { x: x + margin, y: y + margin }, width: side, height: side }),
    );
  }

  /**
   * A line around an area, with dark edges so that it shows on any colour.
   * @param {Area} area
   * @param {string} color
   * @param {{ dashes?: number[], thickness?: number, gap?: number, edged?: boolean }} [style]
   */
  outline(area, color, { dashes = [], thickness = 2, gap = 0, edged = true } = {}) {
    const [[x, y, width, height], out] = [this.box(area), gap + 1 + thickness / 2];
    const stroke = (/** @type {string} */ strokeStyle, /** @type {number} */ lineWidth) =>
      Object.assign(this.brush, { strokeStyle, lineWidth }).strokeRect(
        x - out,
        y - out,
        width + 2 * out,
        height + 2 * out,
      );
    if (edged) stroke(DARK, thickness + 2);
    this.brush.setLineDash(dashes);
    stroke(color, thickness);
    this.brush.setLineDash([]);
  }

  /**
   * The chosen colour frames the pixel, which keeps its own until it is armed.
   * @param {Pixel} pixel
   * @param {boolean} isArmed
   */
  cursor(pixel, isArmed) {
    if (isArmed) this.dot(pixel, 1);
    // Around a small pixel, a second frame would hide its neighbours.
    if (this.view.scale >= DETAIL_SCALE)
      this.outline(areaOf(pixel), isArmed ? WARNING : LIGHT, { gap: 4 });
    this.outline(areaOf(pixel), css(this.palette[pixel.color]), { thickness: 3 });
  }

  /**
   * A ring spreads from it and fades. The player's own also drops into its place.
   * @param {{ pixel: Pixel, isOwn: boolean, progress: number }} landing
   */
  landing({ pixel, isOwn, progress }) {
    const left = (1 - progress) ** 3;
    const gap = (isOwn ? OWN_RING_PX : OTHER_RING_PX) * (1 - left);
    if (isOwn) this.dot(pixel, 1 + 1.5 * left);
    this.brush.globalAlpha = 1 - progress;
    this.outline(areaOf(pixel), css(this.palette[pixel.color]), {
      gap,
      thickness: isOwn ? 5 : 2,
      edged: isOwn,
    });
    this.brush.globalAlpha = 1;
  }

  /**
   * @param {Point} pixel
   * @param {string} name
   */
  intent(pixel, name) {
    this.outline(areaOf(pixel), ACCENT);
    if (!name) return;
    const { x, y } = this.view.toScreen(pixel);
    Object.assign(this.brush, { font: "600 12px system-ui, sans-serif", fillStyle: ACCENT });
    this.brush.fillRect(x - 3, y - 20, this.brush.measureText(name).width + 8, 16);
    Object.assign(this.brush, { fillStyle: DARK }).fillText(name, x + 1, y - 8);
  }
}
