// Every state of the page at four sizes, in light English and in dark German. The server is real, and what
// is hard to bring about or soon over is slipped in between its messages. With PHOTOGRAPH set, the
// pictures go to target/screenshots.

import assert from "node:assert/strict";
import { resolve } from "node:path";
import test from "node:test";
import { isDeepStrictEqual } from "node:util";
import axe from "axe-core";
import { frame } from "../../assets/web/session/frames.js";
import { PHONE, Room } from "./room.js";

const SIZES = [
  [320, 568],
  [390, 720],
  [844, 390],
  [1920, 1080],
];
const LOOKS = [
  ["de", "dark"],
  ["en", "light"],
];
const IMAGE = resolve(import.meta.dirname, "../../docs/pictures/terminal.png");
const DOCK = ["show-people", "show-menu", "brush", "next", "undo", "place"];
const TOOLS = ["zoom-out", "zoom-in", "fit", "position"];
const SHEET = ["palette", "pick", "share", "let-go"];
const LONG_QUESTION =
  "Which of these ships, launched in the same decade as the one that Darwin sailed on, was later sent to look for the Northwest Passage, was lost with all hands, and was found again only in the twenty-first century, lying upright in shallow water?";
const CHOICES = ["HMS Erebus", "HMS Endeavour, as Cook knew her", "Fram", "The Mary Rose"];

function ranking(count) {
  const name = (index) =>
    index === 9 ? "cy" : ["Maximiliane-Luise", "ana", "محمد", "Bartholomew"][index % 4] + index;
  return Array.from({ length: count }, (_, index) => ({
    name: name(index),
    score: 40 - 2 * index,
    place: index + 1,
    blocked: index === 2,
    present: true,
  }));
}

function quiz(seats, phase, more = {}) {
  const ranks = ranking(seats ?? 12);
  const asked = {
    question: LONG_QUESTION,
    mode: "Buzzer",
    choices: CHOICES,
    labels: "123456789",
    reveal: null,
    players: (more.ranking ?? ranks).length,
    answered: 0,
    own_answer: null,
    attempts: [],
    ranking: ranks,
    own: ranks[9],
  };
  return {
    Quiz: {
      seats,
      phase,
      round: 7,
      left_ms: 9e5,
      length_ms: 1.5e6,
      number: 3,
      total: 10,
      ...asked,
      ...more,
    },
  };
}

const attempt = (name, answer, correct = false) => ({ name, answer, correct, thinking_ms: 1 });
const UNASKED = { question: "", choices: [] };
const TYPED = {
  question: "Which planet is known as the red one?",
  choices: [],
  attempts: [attempt("ana1", "Venus")],
};
/** By name: the phase, what differs from the usual state, and words that must then be in view. */
const QUIZ_STATES = {
  starting: ["Starting", { ...UNASKED, left_ms: 2000 }, "Fingers on buzzers"],
  open: ["Open", {}, "The buzzers are open"],
  first: [{ Answering: "cy" }, {}, /You were first|is answering/],
  late: [
    "Missed",
    { attempts: [attempt("ana1", "Fram"), attempt("cy", "")] },
    /time ran out|ran out of time/,
  ],
  revealed: [
    "Revealed",
    {
      reveal: { answer: CHOICES[0], explanation: "", spread: [] },
      attempts: [attempt("ana1", "Fram"), attempt("محمد2", CHOICES[0], true)],
    },
    "is right",
  ],
  nine: [
    "Open",
    { question: "How many?", choices: [..."123456789"].map((it) => `${it} hundred`) },
    "How many?",
  ],
  typed: ["Open", TYPED, "✗ Venus"],
  over: ["Over", UNASKED, "Final ranking"],
};

class Tour {
  /** Where each control was first seen, by size. */
  #places = new Map();
  faults = [];

  static async start(room, query = "") {
    const tour = new Tour();
    tour.page = await room.blankPage({ ...PHONE, deviceScaleFactor: 1 });
    await tour.page.routeWebSocket(/play/, (socket) => {
      socket.connectToServer();
      tour.slipIn = (message) => socket.send(Buffer.from(frame("ServerMessage", message)));
    });
    await tour.page.goto(`${room.banner.web}/${query}`);
    await tour.page.evaluate(axe.source);
    return tour;
  }

  /** `prepare` runs after each change of size. */
  async look(state, words, fixed, prepare) {
    await this.page.expect(words);
    for (const [language, colorScheme] of LOOKS) {
      await this.page.emulateMedia({ colorScheme });
      await this.page.locator("#menu select").selectOption(language, { force: true });
      await this.page.locator(`html[lang=${language}]`).waitFor();
      for (const [width, height] of SIZES) {
        await this.page.setViewportSize({ width, height });
        await this.page.evaluate(measure, []);
        await prepare?.();
        await this.#check(`${state}-${language}-${width}x${height}`, width, fixed);
        if (width === (language === "en" ? 390 : 1920)) await this.#checkAccess(state);
      }
    }
    await this.page.setViewportSize(PHONE.viewport);
  }

  /** The `fixed` parts are wholly on screen, uncovered, and where they have always been. */
  async #check(where, width, fixed) {
    const { boxes, small, cut } = await this.page.evaluate(measure, fixed);
    if (process.env.PHOTOGRAPH) await this.page.photograph(where);
    for (const [id, box] of Object.entries(boxes)) {
      const key = `${id} in ${where.split("-").slice(-2)}`;
      if (!box.isInView) this.faults.push(`${id} is not in view in ${where}`);
      if (!this.#places.has(key)) this.#places.set(key, box);
      if (!isDeepStrictEqual(box, this.#places.get(key)))
        this.faults.push(`${id} has moved in ${where}`);
    }
    if (width > 320 && small.length) this.faults.push(`${small} too small in ${where}`);
    if (cut.length) this.faults.push(`${cut} cut off in ${where}`);
  }

  async #checkAccess(state) {
    const { violations } = await this.page.evaluate(() => axe.run({ resultTypes: ["violations"] }));
    for (const { id, impact, nodes } of violations)
      if (["serious", "critical"].includes(impact))
        this.faults.push(`axe finds ${id} in ${state}: ${nodes.map((it) => it.target)}`);
  }

  async lookAtQuiz(prefix, seats, fixed, more) {
    for (const [name, [phase, differences, words]] of Object.entries(QUIZ_STATES)) {
      this.slipIn(quiz(seats, phase, { ...differences, ...more }));
      const isOver = name === "over";
      await this.look(
        `${prefix}-${name}`,
        words,
        isOver ? fixed.filter((id) => DOCK.includes(id)) : fixed,
      );
    }
  }
}

async function measure(ids) {
  for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
  const boxes = ids.map((id) => {
    const element = document.getElementById(id);
    const { x, y, width, height, right, bottom } = element.getBoundingClientRect();
    const top = document.elementFromPoint(x + width / 2, y + height / 2);
    const isUncovered =
      element.contains(top) || (element.disabled && top === element.parentElement);
    const isOnScreen =
      width > 0 && x >= 0 && y >= 0 && right <= innerWidth + 1 && bottom <= innerHeight + 1;
    return [id, { x, y, width, height, isInView: isOnScreen && isUncovered }];
  });
  const isSmall = (it) => it.offsetWidth > 0 && Math.min(it.offsetWidth, it.offsetHeight) < 44;
  const controls = document.querySelectorAll(
    "button:not(#choices:has(:nth-child(5)) > *), input:not([type=checkbox])",
  );
  const isCut = (it) => it.scrollWidth > it.clientWidth + 1 && !it.matches("#place-detail");
  return {
    boxes: Object.fromEntries(boxes),
    cut: [...document.querySelectorAll("button, button > small")]
      .filter(isCut)
      .map((it) => it.textContent),
    small: [...controls].filter(isSmall).map((it) => it.id || it.textContent),
  };
}

test("a player's controls stay in place through every state", async (t) => {
  const room = new Room(t);
  await room.host("serve --cooldown 1h --title Mural");
  room.run("admin", "fill", "2,2,12x8", "blue");
  for (const [index, name] of ["ana", "محمد"].entries())
    room.run("put", `${20 + index}`, "30", "green", "--name", name);
  room.run("admin", "doors", "closed");
  const tour = await Tour.start(room);
  const { page } = tour;
  await tour.look("name", "What should the others call you?", ["name", "watch"]);
  await page.giveName("\u200b");
  await tour.look("name-refused", "A name needs a visible character", ["name", "watch"]);
  await page.giveName("cy");
  await tour.look("waiting", "ask the host to admit", DOCK);
  for (const team of ["Rot", "Grün", "Les Bleus"]) room.run("admin", "team", "add", team);
  room.run("admin", "team", "assign", "ana", "Grün");
  room.run("admin", "admit", await page.textContent("#code"));
  await tour.look("teams", "1 member", ["team-list"]);
  await page.getByRole("button", { name: "Les Bleus" }).tap();
  await tour.look("first", "cy (Les Bleus) · 1 online", [...DOCK, ...TOOLS]);
  await page.keyboard.press("g");
  await page.keyboard.type("99 3\n");
  await tour.look("go-to", "from 0,0 to 63,39", ["destination"]);
  await page.fill("#destination", "21, 30");
  await page.keyboard.press("Enter");
  await tour.look("selected", "21,30 is green, by محمد", [...DOCK, ...SHEET]);
  await page.keyboard.type("pdp");
  await tour.look("queued", "Cancel", DOCK);
  await page.tap("#show-people");
  await tour.look("people", "Latest pixels", [], () =>
    page.isVisible("#people").then((it) => it || page.tap("#show-people")),
  );
  await page.keyboard.type("oo");
  await tour.look("brush", "Cancel", [...DOCK, "palette", "tool-line"]);
  await page.keyboard.press("?");
  await tour.look("menu", "Save the picture", ["menu-template"]);
  await page.tapUntilHidden("#menu-you");
  await tour.look("devices", "this one", ["own-name"]);
  await page.keyboard.press("Escape");
  await page.keyboard.press("?");
  await page.tapUntilHidden("#menu-template");
  await page.setInputFiles("#picture-file", IMAGE);
  await tour.look("own-template", "Drag it", ["close-template", "template-side"]);
  await page.tap("#remove-template");
  await page.tap("#close-template");
  room.run("admin", "template", IMAGE, "--at", "36,4", "--fit", "24x24");
  room.run("admin", "protect", "2,2,12x8");
  room.run("admin", "say", "Lunch is at twelve in the hall on the second floor. ".repeat(3));
  room.run("admin", "finish-in", "2h");
  room.run("admin", "pause");
  await tour.look("busy", "Paused · Finishes in", DOCK);
  await page.tapUntilHidden("#close-banner");
  room.run("admin", "resume");
  await tour.lookAtQuiz("round", null, [...DOCK, "sit-out", "buzzer", "verdict"]);
  await page.tap("#sit-out");
  await tour.look("sitting-out", /^Quiz$/, [...DOCK, "sit-out"]);
  tour.slipIn({ Quiz: null });
  await page.tap("#show-past");
  await tour.look("past", "Back to now", ["past-step", "past-now", "save"]);
  room.run("admin", "finish-in", "0");
  await tour.look("final", "Final standings", []);
  room.run("admin", "resume");
  await page.locator("#place").waitFor();
  await room.stop();
  await tour.look("offline", "Reconnecting", DOCK);
  assert.deepEqual(tour.faults, []);
});

test("the buzzer, the verdict and one's own score stay in view in a game of its own", async (t) => {
  const room = new Room(t);
  await room.host("quiz host --seats 12");
  const tour = await Tour.start(room);
  await tour.page.giveName("cy");
  await tour.look("game-lobby", "Waiting for 11 more", ["buzzer", "verdict"]);
  await tour.lookAtQuiz("game", 12, ["buzzer", "verdict"]);
  assert.deepEqual(tour.faults, []);
});

test("a projector shows how to join, and a ranking of 32 that a room can read", async (t) => {
  const room = new Room(t);
  await room.host("serve --title Mural");
  room.run("admin", "fill", "2,2,12x8", "blue");
  for (const [index, { name }] of ranking(10).entries())
    room.run("put", `${20 + index}`, "30", "green", "--name", name);
  for (const [index, team] of ["Japan", "France", "Côte d'Ivoire", "Peru"].entries()) {
    room.run("admin", "team", "add", team);
    room.run(
      "admin",
      "template",
      IMAGE,
      "--at",
      `${16 * index},14`,
      "--fit",
      "14x14",
      "--team",
      team,
    );
  }
  room.run("admin", "team", "shuffle");
  room.run("admin", "say", "Draw your team's flag");
  const tour = await Tour.start(room, "?watch");
  await tour.look("wall", "termplace join", ["qr", "fit", "zoom-in", "play"]);
  await tour.page.setViewportSize({ width: 1280, height: 720 });
  const sizeOf = (it) => parseFloat(getComputedStyle(it).fontSize);
  for (const part of ["#title", "#banner-text", "#teams", "#leaders"])
    assert.ok((await tour.page.locator(part).evaluate(sizeOf)) >= 28, part);
  await tour.page.photograph("wall-1280x720");
  await tour.lookAtQuiz("wall-round", null, ["verdict"], { own: null });
  tour.slipIn(quiz(32, "Lobby", { ...UNASKED, ranking: ranking(20), own: null }));
  await tour.look("wall-lobby", "Waiting for 12 more", []);
  await tour.page.setViewportSize({ width: 1920, height: 1080 });
  for (const [phase, leastPx] of [
    ["Open", 26],
    ["Over", 44],
  ]) {
    tour.slipIn(quiz(32, phase, { own: null, ...(phase === "Over" && UNASKED) }));
    await tour.look(`wall-game-${phase.toLowerCase()}`, "Bartholomew31", []);
    await tour.page.setViewportSize({ width: 1920, height: 1080 });
    await tour.page.waitForFunction((leastPx) => {
      const list = document.getElementById("ranking");
      return parseFloat(list.style.fontSize) >= leastPx && list.scrollHeight <= list.clientHeight;
    }, leastPx);
  }
  assert.deepEqual(tour.faults, []);
});
