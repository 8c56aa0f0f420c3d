// The canvas on screen. It has frames of its own, which touch no other element, and draws only what is new.

/** @import { Pixel } from "../generated/messages" */
/** @import { Page } from "./page.js" */
/** @import { Scene } from "./paint.js" */
import { isSamePoint } from "../session/geometry.js";
import { Camera, REDUCED_MOTION } from "./camera.js";
import { byId } from "./dom.js";
import { Landings } from "./landings.js";
import { DESKTOP } from "./layout.js";
import { paint } from "./paint.js";

/** With reduced motion, a landing stands still at this point. */
const STILL_PROGRESS = 0.5;

/** A picture in motion is drawn coarsely, which is several times as quick, until it has been still for this long. */
const SETTLING_MS = 120;

export class Stage {
  element = /** @type {HTMLCanvasElement} */ (byId("view"));
  #landings = new Landings();
  /** What the picture on screen was drawn from. @type {unknown[]} */
  #drawn = [];
  #frameMs = 0;
  #movedAt = -Infinity;
  #isScheduled = false;
  #page;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    this.camera = new Camera(page.view);
    // A phone may throw the picture away while the tab is hidden.
    this.element.addEventListener("contextrestored", () => (this.#drawn = []));
    document.addEventListener("visibilitychange", () => (this.#drawn = []));
  }

  /** @param {Pixel} pixel */
  handlePixel(pixel) {
    const { view, session } = this.#page;
    const isOwn = isSamePoint(session.placer.sending, pixel);
    if (view.locate(pixel)) this.#landings.add(pixel, isOwn, performance.now());
  }

  /**
   * Tells the view how much room there is.
   * @param {{ width: number, height: number }} picture
   */
  measure(picture) {
    const [{ view }, { width, height }] = [this.#page, this.element.getBoundingClientRect()];
    if (width !== view.size.width || height !== view.size.height) this.camera.jump();
    const bottom = DESKTOP.matches ? 0 : byId("sheet").offsetHeight;
    view.resize(picture, { width, height, top: byId("lasting").offsetHeight, bottom });
  }

  scheduleFrame() {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    requestAnimationFrame((frameMs) => {
      this.#isScheduled = false;
      this.draw(frameMs);
    });
  }

  /** @param {number} frameMs The frame's time, by which a second call in one frame is known. */
  draw(frameMs) {
    if (frameMs === this.#frameMs) return this.scheduleFrame();
    this.#frameMs = frameMs;
    const [now, { shown }] = [performance.now(), this.camera];
    const [before, scene] = [{ ...shown }, this.#scene()];
    this.camera.update(now);
    const { center, scale, size } = shown;
    if (!isSamePoint(center, before.center) || scale !== before.scale) this.#movedAt = now;
    const isMoving = now - this.#movedAt < SETTLING_MS;
    const density = isMoving ? Math.min(1, devicePixelRatio) : devicePixelRatio;
    const sources = [
      center.x,
      center.y,
      scale,
      size.width,
      size.height,
      density,
      scene.canvas?.version,
      ...Object.values(scene),
    ];
    const isNew =
      sources.length !== this.#drawn.length || sources.some((it, at) => it !== this.#drawn[at]);
    if (isNew) paint(this.element, shown, scene, density);
    this.#drawn = sources;
    if (isMoving || this.camera.isMoving || scene.landings) this.scheduleFrame();
  }

  /** @returns {Scene} */
  #scene() {
    const { session, cursor, timeline, finale, playback, templateTools, brush } = this.#page;
    const { board, templates, placer, queue, subscriptions, onlyWatches } = session;
    const [{ canvas, palette }, landings] = [board, this.#landings.poll(performance.now())];
    if (playback)
      return { canvas: playback.canvas, palette, lit: timeline.litPart, chosen: playback.chosen };
    if (board.isOver) return { canvas, palette, lit: finale.litPart };
    if (REDUCED_MOTION.matches) for (const landing of landings) landing.progress = STILL_PROGRESS;
    return {
      canvas,
      palette,
      template: templates.isHidden ? null : templates.current,
      isMovingTemplate: templateTools.isMoving,
      hasGrid: !onlyWatches,
      fences: board.conditions.protected,
      intents: subscriptions.intents,
      queued: queue.waiting,
      stroke: brush.stroke,
      sending: placer.sending,
      hovered: onlyWatches ? null : cursor.hovered,
      selected: onlyWatches ? null : cursor.selected,
      color: cursor.color,
      isArmed: cursor.isArmed,
      landings: landings.length ? landings : null,
    };
  }
}
