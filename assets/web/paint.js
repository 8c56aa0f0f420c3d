// Draws the canvas and all that is over it, bottom layer first.

/** @import { Area, Point } from "./types" */
/** @import { Dock } from "./dock.js" */
/** @import { Picture } from "./picture.js" */
/** @import { Session } from "./session.js" */
/** @import { View } from "./view.js" */
import { css } from "./picture.js";

/** From this scale on, pixels are large enough for a grid and for a template's dots. */
const DETAIL_SCALE = 10;
const MOST_NAMES = 12;

/**
 * @param {HTMLCanvasElement} screen
 * @param {View} view
 * @param {Session} session
 * @param {Dock} dock
 */
export function paint(screen, view, session, dock) {
  const [width, height] = [screen.clientWidth, screen.clientHeight].map((side) =>
    Math.round(side * devicePixelRatio),
  );
  if (screen.width !== width || screen.height !== height) Object.assign(screen, { width, height });
  const painter = new Painter(
    /** @type {CanvasRenderingContext2D} */ (screen.getContext("2d")),
    view,
  );
  const { canvas, template } = session;
  if (!canvas) return;
  painter.picture(canvas, 1);
  if (template && dock.showsTemplate) painter.template(template, canvas);
  if (view.scale >= DETAIL_SCALE && session.identity) painter.grid();
  session.conditions.protected.forEach((area) => painter.outline(area, "#ffd75f", [6, 6]));
  session.intents.forEach(({ name, at }, index) =>
    painter.intent(at, index < MOST_NAMES ? name : ""),
  );
  const pending = session.pending?.pixel;
  if (pending) painter.dot(pending, css(session.palette[pending.color]), 0.5);
  if (dock.selected) {
    painter.dot(dock.selected, css(session.palette[dock.color]), dock.isArmed ? 1 : 0.6);
    painter.outline(
      { corner: dock.selected, width: 1, height: 1 },
      dock.isArmed ? "#ffd75f" : "#fff",
      [],
    );
  }
}

class Painter {
  /**
   * @param {CanvasRenderingContext2D} brush
   * @param {View} view
   */
  constructor(brush, view) {
    this.brush = brush;
    this.view = view;
    brush.reset();
    brush.scale(devicePixelRatio, devicePixelRatio);
    brush.imageSmoothingEnabled = view.scale * devicePixelRatio < 1;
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
    this.brush.drawImage(picture.image, ...this.box(picture));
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
        const wanted = template.get({ x, y });
        if (wanted !== undefined && wanted !== canvas.get({ x, y }))
          this.dot({ x, y }, css(canvas.palette[wanted]), 0.36);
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
   * @param {Point} pixel
   * @param {string} color
   * @param {number} side As a part of the pixel's.
   */
  dot({ x, y }, color, side) {
    const margin = (1 - side) / 2;
    this.brush.fillStyle = color;
    this.brush.fillRect(
      ...this.box({ corner: { x: x + margin, y: y + margin }, width: side, height: side }),
    );
  }

  /**
   * Light on dark, so that it shows on any colour.
   * @param {Area} area
   * @param {string} color
   * @param {number[]} dashes
   */
  outline(area, color, dashes) {
    const [x, y, width, height] = this.box(area);
    Object.assign(this.brush, { strokeStyle: "#111", lineWidth: 4 }).strokeRect(
      x - 1,
      y - 1,
      width + 2,
      height + 2,
    );
    this.brush.setLineDash(dashes);
    Object.assign(this.brush, { strokeStyle: color, lineWidth: 2 }).strokeRect(
      x - 1,
      y - 1,
      width + 2,
      height + 2,
    );
    this.brush.setLineDash([]);
  }

  /**
   * @param {Point} pixel
   * @param {string} name
   */
  intent(pixel, name) {
    this.outline({ corner: pixel, width: 1, height: 1 }, "#87d7ff", []);
    if (!name) return;
    const { x, y } = this.view.toScreen(pixel);
    Object.assign(this.brush, { font: "600 12px system-ui, sans-serif", fillStyle: "#87d7ff" });
    this.brush.fillRect(x - 3, y - 20, this.brush.measureText(name).width + 8, 16);
    Object.assign(this.brush, { fillStyle: "#111" }).fillText(name, x + 1, y - 8);
  }
}
