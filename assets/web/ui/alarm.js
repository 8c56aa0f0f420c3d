// Making the end of the lock noticed: in the tab's title, to a screen reader, and by a sound or a vibration.

/** @import { Session } from "../session/session.js" */
import { clock, dotted, plain, t } from "../session/text.js";
import { byId, inputById, say } from "./dom.js";
import { titleOf } from "./notices.js";

const STORED_KEY = "termplace alarm";
const VIBRATION_MS = [80, 60, 80];
const CHIME_HZ = [660, 880];
const NOTE_S = 0.14;

export class Alarm {
  #switches = { sound: inputById("sound"), vibration: inputById("vibration") };
  #wasLocked = false;
  /** From the end of a lock until the next. */
  #isDue = false;
  /** @type {AudioContext | undefined} */
  #audio;
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    const { browserStore } = session.cx;
    for (const [name, box] of Object.entries(this.#switches)) {
      box.checked = browserStore.get(`${STORED_KEY} ${name}`) === true;
      box.onchange = () => {
        browserStore.set(`${STORED_KEY} ${name}`, box.checked);
        this.#wakeAudio();
        if (box.checked) this.#ring();
      };
    }
    byId("vibration-switch").hidden = !navigator.vibrate || matchMedia("(hover: hover)").matches;
    for (const type of ["click", "keydown"]) addEventListener(type, () => this.#wakeAudio());
  }

  /** This also runs while the tab is hidden, when nothing is rendered. */
  handleTime() {
    const { player, queue, placer, board } = this.#session;
    const lockMs = player.isJoined && !board.isOver ? player.turns.lockMs : 0;
    const canPlace = !placer.mustWait && !queue.length && !board.isOver;
    if (this.#wasLocked && canPlace) this.#ring();
    this.#isDue = canPlace && (this.#isDue || this.#wasLocked);
    this.#wasLocked = !canPlace && (this.#wasLocked || lockMs > 0);
    say("alarm", this.#isDue ? t("place.ready") : "");
    const state = lockMs ? clock(lockMs) : this.#isDue && ["● ", t("place.ready")];
    const title = plain(dotted(state, titleOf(this.#session)));
    if (document.title !== title) document.title = title;
  }

  /** A browser lets a page start its audio only in a tap or a key. */
  #wakeAudio() {
    if (this.#switches.sound.checked) (this.#audio ??= new AudioContext()).resume();
  }

  #ring() {
    const [{ sound, vibration }, audio] = [this.#switches, this.#audio];
    if (vibration.checked) navigator.vibrate?.(VIBRATION_MS);
    if (!sound.checked || !audio) return;
    CHIME_HZ.forEach((frequency, index) => {
      const [note, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
      const start = audio.currentTime + index * NOTE_S;
      volume.gain.setValueAtTime(0.2, start).setTargetAtTime(0, start, NOTE_S / 2);
      note.connect(volume).connect(audio.destination);
      note.start(start);
      note.stop(start + 3 * NOTE_S);
    });
  }
}
