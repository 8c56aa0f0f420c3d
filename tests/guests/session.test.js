// The page's logic, with no browser and with time as an argument.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { setImmediate as settle } from "node:timers/promises";
import { deflateSync } from "node:zlib";
import { CLEAR, SERVER_SILENCE_MS, UNDO_WINDOW_MS } from "../../assets/web/generated/constants.js";
import { frame, Inbox } from "../../assets/web/session/frames.js";
import { Link } from "../../assets/web/session/link.js";
import { Session } from "../../assets/web/session/session.js";
import { plain, setLanguage } from "../../assets/web/session/text.js";
import { Press } from "../../assets/web/ui/taps.js";
import { verdict } from "../../assets/web/ui/verdict.js";
import { PALETTE } from "./palette.js";

await setLanguage(["en"]);

const CONDITIONS = {
  paused: false,
  ending: "None",
  doors_closed: false,
  banner: "",
  protected: [],
};
const BOARD = {
  palette: PALETTE,
  settings: { title: "", cooldown_ms: 5000, bank: 1 },
  conditions: CONDITIONS,
  teams: [],
  round: 1,
};
const READY = { banked: 1, next_in_ms: 0, bonus: 0 };
const LOCKED = { banked: 0, next_in_ms: 5000, bonus: 0 };
const area = (x, y, width, height) => ({ corner: { x, y }, width, height });
const red = (x) => ({ x, y: 0, color: 1 });
const joined = (name, turns) => [
  { Turns: turns },
  { Player: { Joined: { name, profile: { team: null } } } },
];
const refused = (reason, message) => ({ Player: { Refused: { why: { reason, message } } } });

function memory() {
  const kept = new Map();
  return {
    get: (key) => JSON.parse(kept.get(key) ?? "null"),
    set: (key, value) => Boolean(kept.set(key, JSON.stringify(value))),
  };
}

/** A session, and the test as its server. */
class Tab {
  now = 0;
  #sent = [];

  constructor({ browserStore = memory(), tabStore = memory(), query } = {}) {
    this.stores = { browserStore, tabStore };
    const send = (message) => this.#sent.push(structuredClone(message));
    this.session = new Session(
      { now: () => this.now, send, ...this.stores },
      new URLSearchParams(query),
    );
  }

  static async playing(turns = READY) {
    const tab = new Tab();
    tab.welcome();
    await tab.picture("Canvas", area(0, 0, 4, 1), [0, 0, 0, 0]);
    tab.session.player.joinAs("cy");
    tab.hear(...joined("cy", turns));
    return tab;
  }

  hear(...messages) {
    for (const message of messages) this.session.handleMessage(message);
  }

  welcome(id = 1) {
    this.hear({ Welcome: { board: { ...BOARD, id: [id] }, online: { players: 0 } } });
  }

  async picture(kind, area, cells, between = () => {}) {
    const zlib = deflateSync(Uint8Array.from(cells));
    const is_template = kind === "Template";
    const message = is_template
      ? { Template: { area, zlib } }
      : { Snapshot: { position: 0, size: area, depth: 8, zlib } };
    const bytes = Uint8Array.from(frame("ServerMessage", message));
    this.hear({ Download: { bytes: bytes.length, is_template } });
    await this.session.feed.handlePiece({ bytes: bytes.subarray(0, 5), is_template });
    await between();
    await this.session.feed.handlePiece({ bytes: bytes.subarray(5), is_template });
  }

  paint(pixel) {
    this.hear({ Pixel: pixel });
  }

  quiz(phase, more) {
    const own = { name: "cy", score: 0, place: 1, blocked: false, present: true };
    this.hear({
      Quiz: {
        seats: null,
        phase,
        round: 7,
        left_ms: 0,
        mode: "Buzzer",
        choices: ["a", "b"],
        labels: "12",
        reveal: phase === "Revealed" ? { answer: "b", explanation: "", spread: [] } : null,
        attempts: [],
        ranking: [own],
        own,
        ...more,
      },
    });
  }

  wait(ms) {
    this.now += ms;
    this.session.handleTime();
  }

  /** The messages of one kind that have been sent since the last call for that kind. */
  take(kind) {
    const taken = this.#sent.filter((message) => message[kind] !== undefined);
    this.#sent = this.#sent.filter((message) => !taken.includes(message));
    return taken.map((message) => message[kind]);
  }

  get toast() {
    return plain(this.session.toast);
  }
}

test("a queued pixel goes out when the lock ends, and again if the server's lock is longer", async () => {
  const tab = await Tab.playing(LOCKED);
  tab.session.queue.add([red(0)]);
  tab.session.queue.add([red(1)]);
  assert.equal(tab.toast, "Queued red at 1,0");
  tab.session.queue.cancelOne(red(0));
  tab.wait(4999);
  assert.deepEqual(tab.take("Request"), []);
  tab.wait(1);
  const outcome = { Refused: { reason: "Locked", message: "locked" } };
  tab.hear({ Turns: { ...LOCKED, next_in_ms: 30 } }, { Answer: { number: 1, outcome } });
  tab.wait(30);
  assert.deepEqual(
    tab.take("Request").map(({ id, request }) => [id.number, request.Place]),
    [
      [1, red(1)],
      [2, red(1)],
    ],
  );
});

test("a queued pixel waits through what passes, and is dropped for what does not", async () => {
  const conditions = (changes) => (tab) =>
    tab.hear({ Board: { ...BOARD, conditions: { ...CONDITIONS, ...changes } } });
  const cases = [
    [conditions({ paused: true }), ""],
    [(tab) => tab.session.handleDisconnected(), ""],
    [conditions({ ending: { At: 10 } }), "The event has finished"],
    [conditions({ protected: [area(0, 0, 1, 1)] }), "0,0 is protected by the host"],
    [(tab) => tab.paint(red(0)), "0,0 is red already"],
    [(tab) => tab.paint({ ...red(0), color: 2 }), "0,0 has been painted since"],
    [(tab) => tab.hear({ Board: { ...BOARD, round: 2 } }), "The round has changed"],
    [(tab) => tab.hear(refused("Banned", "banned")), "Banned"],
  ];
  for (const [happen, why] of cases) {
    const tab = await Tab.playing(LOCKED);
    tab.session.queue.add([red(0)]);
    await happen(tab);
    tab.wait(60_000);
    assert.deepEqual(
      [tab.take("Request"), tab.session.queue.length, tab.toast],
      why ? [[], 0, `${why}. 1 queued pixel was dropped`] : [[], 1, ""],
    );
  }
});

test("an unanswered pixel is sent again under its number, and to no other canvas", async () => {
  const tab = await Tab.playing();
  tab.session.queue.add([red(0)]);
  const [join, request] = [tab.take("Join"), tab.take("Request")];
  for (const [canvas, expected] of [
    [1, [join, request]],
    [2, [[], []]],
  ]) {
    tab.session.handleDisconnected();
    tab.welcome(canvas);
    tab.hear(...joined("cy", READY));
    assert.deepEqual([tab.take("Join"), tab.take("Request")], expected);
  }
});

test("a stroke is queued whole or not at all, goes out in order, and is cancelled as one", async () => {
  const tab = await Tab.playing(LOCKED);
  const { queue } = tab.session;
  await tab.picture("Canvas", area(0, 0, 200, 1), Array(200).fill(0));
  const stroke = (from, length) => Array.from({ length }, (_, index) => red(from + index));
  queue.add(stroke(0, 2));
  queue.add(stroke(2, 99));
  assert.equal(tab.toast, "Not queued: the queue has room for 98 more pixels");
  queue.add(stroke(2, 98));
  queue.takeBack();
  assert.equal(tab.toast, "98 pixels are no longer queued");
  for (const number of [1, 2]) {
    tab.wait(5000);
    tab.hear({ Turns: LOCKED }, { Answer: { number, outcome: "Applied" } });
  }
  assert.deepEqual(
    tab.take("Request").map((it) => it.request.Place),
    stroke(0, 2),
  );
});

test("the queue outlasts a reload", async () => {
  const { session, stores } = await Tab.playing(LOCKED);
  session.queue.add([red(0), red(1)]);
  const tab = new Tab(stores);
  tab.welcome();
  tab.hear(...joined("cy", READY));
  tab.wait(1);
  await tab.picture("Canvas", area(0, 0, 4, 1), [2, 0, 0, 0]);
  tab.wait(1);
  assert.deepEqual(
    tab.take("Request").map((it) => it.request.Place),
    [red(1)],
  );
});

test("an undo is offered for its window and after a pause, and cancels what is queued meanwhile", async () => {
  const tab = await Tab.playing();
  const { placer, queue } = tab.session;
  queue.add([red(0)]);
  tab.hear(
    { Turns: { ...LOCKED, next_in_ms: 9000 } },
    { Answer: { number: 1, outcome: "Applied" } },
  );
  tab.wait(UNDO_WINDOW_MS);
  assert.equal(placer.canUndo, false);
  tab.wait(-1);
  queue.takeBack();
  tab.hear({ Answer: { number: 2, outcome: { Refused: { reason: "Paused", cause: "Paused" } } } });
  assert.equal(tab.toast, "The host has paused the canvas");
  queue.takeBack();
  queue.add([red(1)]);
  tab.hear({ Turns: READY }, { Answer: { number: 3, outcome: "Applied" } });
  tab.wait(1);
  assert.equal(tab.toast, "Undone, and your queue is cancelled");
  assert.deepEqual(
    tab.take("Request").map((it) => it.request),
    [{ Place: red(0) }, "Undo", "Undo"],
  );
});

test("pixels that come during a download end up on top of it, and a template counts them", async () => {
  const tab = await Tab.playing();
  await tab.picture("Template", area(1, 0, 3, 1), [1, CLEAR, 1]);
  await tab.picture("Canvas", area(0, 0, 5, 1), [2, 2, 2, 2, 2], () => tab.paint(red(1)));
  const { board, templates } = tab.session;
  assert.deepEqual(
    [[...board.canvas.cells], templates.right, templates.total],
    [[2, 1, 2, 2, 2], 1, 2],
  );
  assert.deepEqual(
    [templates.findWrong(9, () => true), templates.findWrong(9, () => false)],
    [[red(3)], []],
  );
  await tab.paint(red(3));
  assert.equal(tab.toast, "The template is complete!");
});

test("a connection that follows another at once is told what to show", async () => {
  const tab = await Tab.playing();
  const wanted = { area: area(0, 0, 4, 1), intent: null, inspected: null, activity: false };
  for (const expected of [1, 0]) {
    tab.session.subscriptions.ask(wanted);
    assert.equal(tab.take("Look").length, expected);
  }
  tab.session.handleDisconnected();
  tab.welcome();
  tab.session.subscriptions.ask(wanted);
  assert.equal(tab.take("Look").length, 1);
});

test("a refused name keeps its token, a changed one is announced once, and no join is sent twice", () => {
  const tab = new Tab();
  tab.welcome();
  const { player } = tab.session;
  player.joinAs("?");
  tab.hear(refused("BadName", "bad"));
  assert.ok(player.needsName);
  player.joinAs("cy");
  player.joinAs("cy");
  player.adoptStored();
  const [first, second, ...more] = tab.take("Join");
  assert.deepEqual([second, more], [{ name: "cy", token: first.token, arrival: "Ask" }, []]);
  tab.hear(...joined("cy-2", READY));
  assert.equal(tab.toast, "You play as cy-2, since “cy” is taken");

  const reloaded = new Tab(tab.stores);
  reloaded.welcome();
  reloaded.hear(...joined("cy-2", READY));
  assert.deepEqual([reloaded.take("Join")[0].token, reloaded.toast], [first.token, ""]);

  const later = new Tab(tab.stores);
  later.welcome();
  later.hear(...joined("Cyrus", READY));
  assert.equal(later.toast, "Your name has been changed from cy-2 to Cyrus");
});

test("a link code leaves the stored player alone until it has worked", async () => {
  const { stores } = await Tab.playing();
  const tab = new Tab({ ...stores, query: "link=K7" });
  tab.welcome();
  assert.deepEqual(tab.take("Join"), []);
  const { player } = tab.session;
  player.link("wrong");
  tab.hear(refused("WrongCode", "no"));
  tab.now += 60_000;
  tab.session.handleTime();
  assert.deepEqual([tab.take("Join").length, player.storedName], [1, "cy"]);
  player.link("K7");
  tab.hear(...joined("ana", READY));
  assert.deepEqual([player.storedName, tab.toast], ["ana", "Welcome back, ana"]);
});

test("a choice buzzes and is sent with the floor, unless it is known to be wrong", async () => {
  const tab = await Tab.playing();
  const attempts = [{ name: "ana", answer: "a", correct: false }];
  tab.quiz("Open", { attempts });
  tab.session.contestant.answer("a");
  assert.deepEqual(tab.take("Move"), []);
  tab.session.contestant.answer("b");
  assert.deepEqual(tab.take("Move"), [{ Buzz: 7 }]);
  for (let repeat = 0; repeat < 2; repeat++) tab.quiz({ Answering: "cy" }, { attempts });
  assert.deepEqual(tab.take("Move"), [{ Guess: [7, "b"] }]);
});

test("sitting out lasts over a reload, but only for that round", async () => {
  const tab = await Tab.playing();
  tab.quiz("Open");
  tab.session.contestant.sitOut(true);
  for (const [isOn, expected] of [
    [true, [false]],
    [false, [false, true]],
  ]) {
    const reloaded = new Tab(tab.stores);
    reloaded.welcome();
    if (isOn) reloaded.quiz("Open");
    reloaded.hear(...joined("cy", READY));
    assert.deepEqual(reloaded.take("Compete"), expected);
  }
});

test("the verdict says what happened", async () => {
  const tab = await Tab.playing();
  const cases = [
    ["Missed", "cy", "", "Your time ran out: -1"],
    ["Missed", "cy", "a", "Wrong: -1"],
    ["Missed", "ana", "", "ana ran out of time"],
    ["Missed", "ana", null, "ana is wrong"],
    ["Revealed", "cy", "", "Your time ran out: -1. The answer: b"],
    ["Revealed", "ana", "a", "Nobody got it. The answer: b"],
  ];
  for (const [phase, name, answer, expected] of cases) {
    tab.quiz(phase, { attempts: [{ name, answer, correct: false }] });
    assert.equal(plain(verdict(tab.session)[0]), expected);
  }
  tab.quiz("Open", { seats: 2, own: null });
  tab.hear(refused("Full", "use a terminal"));
  assert.equal(plain(verdict(tab.session)[0]), "The game is full, so you are watching");
});

test("a template that has gone while the page was away is not shown after it", async () => {
  const tab = await Tab.playing();
  for (const [hasTemplate, total] of [
    [true, 1],
    [true, 1],
    [false, 0],
  ]) {
    tab.welcome();
    if (hasTemplate) await tab.picture("Template", area(1, 0, 1, 1), [1]);
    await tab.picture("Canvas", area(0, 0, 4, 1), [0, 0, 0, 0]);
    assert.equal(tab.session.templates.total, total);
  }
});

test("messages have the protocol's bytes, and are read however those are cut", () => {
  const lines = readFileSync(new URL("../fixtures/protocol/server.txt", import.meta.url), "utf8");
  const bytes = Buffer.from(lines.replace(/ .*\n/g, ""), "hex");
  const messages = new Inbox("ServerMessage", 0).push(bytes);
  assert.deepEqual(
    messages.flatMap((it) => frame("ServerMessage", it)),
    [...bytes],
  );
  assert.deepEqual(
    messages.find((it) => it.Pixel),
    { Pixel: { x: 300, y: 2, color: 5 } },
  );
  const stream = Uint8Array.from([1, 1, ...bytes, 2, 127, 0]);
  for (let cut = 0; cut < stream.length; cut++) {
    const inbox = new Inbox("ServerMessage", 2);
    const read = [stream.subarray(0, cut), stream.subarray(cut)].flatMap((part) =>
      inbox.push(part),
    );
    assert.deepEqual(read, [...messages, "Unknown"]);
  }
  assert.throws(() => frame("ClientMessage", { Intend: { x: -1, y: 0 } }), RangeError);
});

test("a silent socket is replaced, but only once a plain request has got through", async () => {
  const [tab, sockets] = [new Tab(), []];
  const answers = [
    () => Promise.reject(new Error("offline")),
    () => new Response("<html>", { status: 503, headers: { "Content-Type": "text/html" } }),
    () => new Response("Too many\n", { status: 503 }),
    () => new Response(""),
  ];
  const network = {
    openSocket: () => sockets[sockets.push({ close() {} }) - 1],
    probe: async () => answers.shift()(),
  };
  const link = new Link(network, tab.session, () => {});
  const after = async (ms) => {
    tab.now += ms;
    link.handleTime();
    for (let turn = 0; turn < 5; turn++) await settle();
    return [plain(tab.session.loss), sockets.length];
  };
  assert.deepEqual(await after(SERVER_SILENCE_MS), ["", 1]);
  assert.deepEqual(await after(1), ["The connection is lost", 1]);
  for (let retry = 0; retry < 2; retry++)
    assert.deepEqual(await after(3000), ["The connection is lost", 1]);
  assert.deepEqual(await after(3000), ["Too many", 1]);
  assert.deepEqual(await after(3000), ["Too many", 2]);
});

test("a click counts if its control was there before the press, or the double tap, began", () => {
  const [here, far] = [
    { x: 0, y: 0 },
    { x: 100, y: 0 },
  ];
  // A first tap from 100 to 150 changes the control at 160.
  const cases = [
    [here, 300, false],
    [far, 300, true],
    [here, 600, true],
  ];
  for (const [point, at, counts] of cases) {
    const press = new Press();
    press.handleDown(here, 100);
    press.handleUp(150);
    press.handleDown(point, at);
    press.handleUp(at + 50);
    assert.equal(press.wasMeantFor(160, at + 51), counts, `${point.x} at ${at}`);
    assert.equal(press.wasMeantFor(at + 10, at + 51), false, "changed while held");
    assert.equal(press.wasMeantFor(at + 10, at + 900), true, "by a screen reader");
  }
});
