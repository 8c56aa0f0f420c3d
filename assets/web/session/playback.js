// Playing a round's clean history. It has one picture, however long the history is.

/** @import { Frame, Layer, Position as Point } from "../generated/messages" */
/** @import { Picture } from "./picture.js" */
/** @import { Session } from "./session.js" */
import { PAST_REFRESH_MS } from "../generated/constants.js";
import { unpackSnapshot } from "./download.js";
import { clamp, isSamePoint } from "./geometry.js";
import { Asking } from "./past.js";

const FRAME_MS = 40;
const STORY_GAP_MS = 150;
/** Steps a second. A round that is too short to fill its time ends sooner. */
const SLOWEST_RATE = 4;
export const LAST_STEP = Number.MAX_SAFE_INTEGER;

export class Playback {
  /** `null` until the first frame. @type {Picture | null} */
  canvas = null;
  /** The latest of this round. @type {Frame | null} */
  frame = null;
  speed = 1;
  isPlaying = true;
  /** The pixel whose story is wanted. @type {Point | null} */
  chosen = null;
  /** The step that is wanted. The picture trails it. */
  #playhead = 0;
  #mark = { step: 0, checksum: 0 };
  /** @type {{ position: Point, layers: Layer[] } | null} */
  #story = null;
  #movedAt;
  #frames;
  #stories;
  #session;
  #lengthMs;

  /**
   * It plays from the start.
   * @param {Session} session
   * @param {number} round
   * @param {number} lengthMs How long a round takes at normal speed.
   */
  constructor(session, round, lengthMs) {
    this.round = round;
    this.#session = session;
    this.#lengthMs = lengthMs;
    this.#movedAt = session.cx.now();
    this.#frames = new Asking(session.past, { gapMs: FRAME_MS, lifeMs: PAST_REFRESH_MS });
    this.#stories = new Asking(session.past, { gapMs: STORY_GAP_MS, lifeMs: PAST_REFRESH_MS });
  }

  get steps() {
    return this.frame?.steps ?? 0;
  }

  get target() {
    return Math.floor(this.#playhead);
  }

  get problem() {
    return this.#frames.problem;
  }

  /** Whether the picture is the one that is wanted. */
  get hasArrived() {
    return this.frame?.mark.step === this.target;
  }

  get hasEnded() {
    return this.hasArrived && this.target === this.steps;
  }

  /** Whether it will look different in a moment. */
  get isMoving() {
    return (this.isPlaying || !this.hasArrived) && !this.problem;
  }

  /** The chosen pixel's layers up to the moment on screen, newest first, if they are known. */
  get story() {
    return this.#story && isSamePoint(this.#story.position, this.chosen)
      ? this.#story.layers
      : null;
  }

  /** At the end it starts again. */
  play() {
    if (this.target >= this.steps) this.#playhead = 0;
    this.isPlaying = true;
  }

  /** @param {number} step */
  seek(step) {
    this.#playhead = clamp(step, 0, this.frame?.steps ?? LAST_STEP);
  }

  /** @param {number} round */
  playRound(round) {
    Object.assign(this, { round, frame: null });
    this.play();
  }

  /** Moves the playhead by the clock, so a slow link shows fewer pictures in the same time. */
  handleTime() {
    const now = this.#session.cx.now();
    if (this.isPlaying && this.frame && !this.problem) {
      const rate = Math.max(SLOWEST_RATE / 1000, this.steps / this.#lengthMs) * this.speed;
      this.seek(this.#playhead + (now - this.#movedAt) * rate);
      this.isPlaying = this.target < this.steps;
    }
    this.#movedAt = now;
    const [{ round, target: step, chosen: position, frame }, shown] = [this, this.#mark];
    const version = this.#session.board.statesReceived;
    const timeline = { round, is_clean: true };
    this.#frames.poll(
      { key: [round, step, version], query: { Frame: { timeline, step, shown } }, now },
      (report) => ("Frame" in report ? this.#apply(report.Frame, round) : undefined),
    );
    if (!position || !frame) return;
    const query = { Story: { timeline, row: frame.row, position } };
    this.#stories.poll({ key: [query, version], query, now }, (report) => {
      if ("Story" in report) this.#story = { position, layers: report.Story };
    });
  }

  /**
   * @param {Frame} frame
   * @param {number} round
   */
  async #apply(frame, round) {
    const { change } = frame;
    if ("Whole" in change) this.canvas = await unpackSnapshot(change.Whole);
    else change.Pixels.forEach((pixel) => this.canvas?.set(pixel));
    this.#mark = frame.mark;
    if (round !== this.round) return;
    this.frame = { ...frame, change: { Pixels: [] } };
    this.seek(this.#playhead);
  }
}
