// The controls for looking at the past, which take the place of the dock.

/** @import { Layer, Swatch } from "../generated/messages" */
/** @import { Session } from "../session/session.js" */
import { PLAYBACK_MS, STORY_LAYERS } from "../generated/constants.js";
import { OwnPart } from "../session/own-part.js";
import { LAST_STEP, Playback } from "../session/playback.js";
import { colorName, coordinates, currentLocale, dotted, plain, t } from "../session/text.js";
import { byId, css, enable, inputById, make, nodes, say } from "./dom.js";
import { markRearranged } from "./taps.js";

/** An arrow key seeks by this fraction of the round. */
const SEEK = 0.05;
const SPEEDS = new Map([
  [1, "1×"],
  [2, "2×"],
  [4, "4×"],
  [1 / 4, "¼×"],
  [1 / 2, "½×"],
]);

export class Timeline {
  /** While it is open. @type {Playback | null} */
  playback = null;
  /** While some pixels are lit. @type {OwnPart | null} */
  #own = null;
  /** When this changes, the present needs the viewer. */
  #present = "";
  #skipsEmptyRound = false;
  /** @type {unknown} */
  #shownStory;
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    byId("show-past").onclick = () => this.toggle();
    for (const [id, key] of [
      ["past-now", "Escape"],
      ["past-play", " "],
      ["past-mine", "m"],
      ["past-speed", "ArrowUp"],
      ["earlier-round", "["],
      ["later-round", "]"],
    ])
      byId(id).onclick = () => this.handleKey(key);
    const slider = inputById("past-step");
    slider.oninput = () => this.#stopAt(slider.valueAsNumber);
  }

  /** As `OwnPart.litPart`. */
  get litPart() {
    const { canvas, frame } = this.playback ?? {};
    return (canvas && this.#own?.litPart(canvas, frame?.mark.checksum)) ?? null;
  }

  toggle() {
    const session = this.#session;
    this.playback = this.playback ? null : new Playback(session, session.board.round, PLAYBACK_MS);
    [this.#own, this.#present, this.#skipsEmptyRound] = [null, this.#describePresent(), true];
    markRearranged();
  }

  /**
   * Returns whether the key was its own.
   * @param {string} key
   */
  handleKey(key) {
    const { playback } = this;
    if (!playback) return false;
    const [stride, speeds] = [Math.ceil(playback.steps * SEEK), [...SPEEDS.keys()]];
    /** @type {Record<string, () => unknown>} */
    const actions = {
      " ": () => (playback.isPlaying ? (playback.isPlaying = false) : playback.play()),
      ArrowLeft: () => playback.seek(playback.target - stride),
      ArrowRight: () => playback.seek(playback.target + stride),
      ArrowUp: () =>
        (playback.speed = speeds[(speeds.indexOf(playback.speed) + 1) % speeds.length]),
      ArrowDown: () => (playback.speed = speeds.at(speeds.indexOf(playback.speed) - 1) ?? 1),
      Home: () => playback.seek(0),
      End: () => playback.seek(LAST_STEP),
      ",": () => this.#stopAt(playback.target - 1),
      ".": () => this.#stopAt(playback.target + 1),
      "[": () => playback.round > 1 && playback.playRound(playback.round - 1),
      "]": () =>
        playback.round < this.#session.board.round && playback.playRound(playback.round + 1),
      m: () => this.#lightNext(playback),
      Escape: () => this.toggle(),
    };
    if (Object.hasOwn(actions, key)) actions[key]();
    return Object.hasOwn(actions, key);
  }

  /** Catches up with the session and the clock. */
  update() {
    if (this.playback && this.#present !== this.#describePresent()) this.toggle();
    const { playback } = this;
    if (!playback) return;
    if (playback.frame && this.#skipsEmptyRound) {
      this.#skipsEmptyRound = false;
      if (!playback.steps) this.handleKey("[");
    }
    // What is lit is of the round's end.
    if (playback.isPlaying || playback.target < playback.steps) this.#own = null;
    playback.handleTime();
    this.#own?.handleTime();
  }

  render() {
    const [{ playback }, { board, player }] = [this, this.#session];
    byId("show-past").setAttribute("aria-pressed", String(playback !== null));
    enable("show-past", board.canvas);
    if (!playback) return;
    Object.assign(inputById("past-step"), { max: playback.steps, value: playback.target });
    say("past-play", t(playback.isPlaying ? "past.pause" : "past.play"));
    say("past-rate", SPEEDS.get(playback.speed) ?? "");
    say("past-mine", this.#own?.nextLabel ?? t("part.own"));
    byId("past-mine").hidden = !player.name;
    byId("past-rounds").hidden = board.round === 1;
    say("past-round", t("past.round", { round: playback.round, rounds: board.round }));
    enable("earlier-round", playback.round > 1);
    enable("later-round", playback.round < board.round);
    say("past-moment", describeMoment(playback));
    const words = this.#own?.description;
    if (words || !playback.story) {
      this.#shownStory = null;
      say("past-story", words || t("past.hint"));
    } else if (this.#shownStory !== playback.story) {
      this.#shownStory = playback.story;
      byId("past-story").replaceChildren(...tellStory(playback.story, board.palette));
    }
  }

  #describePresent() {
    const { board, contestant } = this.#session;
    return [
      board.key,
      board.round,
      board.isOver,
      Boolean(contestant.state && !contestant.sitsOut),
    ].join();
  }

  /** @param {number} step */
  #stopAt(step) {
    if (this.playback) this.playback.isPlaying = false;
    this.playback?.seek(step);
  }

  /** @param {Playback} playback */
  #lightNext(playback) {
    this.#stopAt(LAST_STEP);
    playback.chosen = null;
    if (this.#own) this.#own.lit = this.#own.next;
    else if (this.#session.player.isJoined) this.#own = new OwnPart(this.#session, playback.round);
    if (this.#own?.lit === "all") this.#own = null;
  }
}

/** @param {number} ms Since 1970. */
function timeOf(ms) {
  const isToday = new Date(ms).toDateString() === new Date().toDateString();
  return new Date(ms).toLocaleString(currentLocale(), {
    timeStyle: "short",
    dateStyle: isToday ? undefined : "short",
  });
}

/** @param {Playback} playback */
function describeMoment({ frame, problem }) {
  if (problem) return problem;
  if (!frame) return t("past.reading");
  if (!frame.steps) return t("past.empty");
  const count = t("past.step", { step: frame.mark.step, steps: frame.steps });
  const { latest } = frame;
  if (!latest) return dotted(count, t("past.blank"));
  const [name, where] = [latest.author ?? t("page.somebody"), coordinates(latest.pixel)];
  return dotted(count, timeOf(latest.at), t("past.latest", { name, where }));
}

/**
 * @param {Layer[]} layers
 * @param {Swatch[]} palette
 */
function tellStory(layers, palette) {
  const told = layers.flatMap(({ at, author, pixel }, index) => {
    const [chip, swatch] = [make("i"), palette[pixel.color]];
    chip.style.backgroundColor = css(swatch);
    const fields = {
      color: colorName(swatch),
      name: author ?? t("page.somebody"),
      time: timeOf(at),
    };
    const lead = index ? `, ${plain(t("past.before"))} ` : "";
    return [lead, chip, " ", ...nodes(t("past.layer", fields))];
  });
  if (!layers.length) return nodes(t("past.unpainted"));
  return [...told, layers.length < STORY_LAYERS ? "." : ", …"];
}
