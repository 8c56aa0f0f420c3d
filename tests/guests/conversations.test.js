// The page's session in the conversations that src/client/conversations.rs records of the terminal's.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import test from "node:test";
import { PREAMBLE } from "../../assets/web/generated/constants.js";
import { frame, Inbox } from "../../assets/web/session/frames.js";
import { Session } from "../../assets/web/session/session.js";
import { setLanguage } from "../../assets/web/session/text.js";

await setLanguage(["en"]);

const FOLDER = new URL("conversations/", import.meta.url);
const hex = (bytes) => Buffer.from(bytes).toString("hex");

function act(session, action) {
  const { placer, contestant } = session;
  if (action === "Cut") session.handleDisconnected();
  else if (action === "Undo") placer.undo();
  else if (action === "Buzz") contestant.buzz();
  else if (action.Guess) contestant.answer(action.Guess);
  else if (action.PickTeam) placer.pickTeam(action.PickTeam);
  else placer.place({ ...action.Place.position, color: action.Place.color });
}

/** The page takes pictures in pieces. */
async function hear(session, message) {
  const is_template = message.Template !== undefined;
  if (!is_template && !message.Snapshot) return session.handleMessage(message);
  const bytes = Uint8Array.from(frame("ServerMessage", message));
  session.handleMessage({ Download: { bytes: bytes.length, is_template } });
  await session.feed.handlePiece({ bytes, is_template });
}

function state({ player, placer, board, templates, contestant }) {
  return {
    name: player.name,
    team: player.team,
    is_joined: player.isJoined,
    refusal: player.refusal?.reason ?? null,
    lock_ms: player.turns.lockMs,
    is_sending: placer.sending !== null,
    round: board.round,
    teams: board.teams,
    is_over: board.isOver,
    cells: hex(board.canvas.cells),
    template: templates.current && hex(templates.current.cells),
    phase: contestant.state?.phase ?? null,
    is_overruled: contestant.overruling !== "",
  };
}

for (const file of readdirSync(FOLDER))
  test(`the page says and knows what the terminal does: ${file}`, async (t) => {
    t.mock.method(Math, "random", () => 0);
    let now = 0;
    const sent = [];
    const session = new Session(
      {
        now: () => now,
        send: (it) =>
          (it.Join || it.Request || it.Move || it.Pong) &&
          sent.push(it.Join ? { Join: { ...it.Join, name: "" } } : it),
        browserStore: { get: () => ({ name: "ana", token: Array(32).fill(9) }), set: () => true },
        tabStore: { get: () => null, set: () => true },
      },
      new URLSearchParams(),
    );
    for (const [index, line] of readFileSync(new URL(file, FOLDER), "utf8")
      .trim()
      .split("\n")
      .entries()) {
      const step = JSON.parse(line);
      now = step.at_ms;
      if (step.action) act(session, step.action);
      session.handleTime();
      const heard = Buffer.from(step.heard.replace(hex(PREAMBLE), ""), "hex");
      for (const message of new Inbox("ServerMessage", 0).push(heard)) await hear(session, message);
      const said = sent.splice(0).map((message) => hex(frame("ClientMessage", message)));
      assert.deepEqual(
        { line: index + 1, sent: said, state: state(session) },
        { line: index + 1, sent: step.sent, state: step.state },
      );
    }
  });
