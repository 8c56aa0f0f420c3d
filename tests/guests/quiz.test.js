// A quiz that a whole class answers, and what the page does around any quiz.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { BINARY, DESKTOP, eventually, PACKS, PHONE, Room } from "./room.js";

const SHEET = `Swali,Jibu,Kosa 1,Kosa 2,Maelezo
Which planet has rings?,Saturn,Mars,Venus,They are made of ice and of a little rock.
Where is Basra?,Iraq,,,It lies near the Gulf and is a busy port.
`;

test("a teacher picks the columns, explains, accepts a spelling, and saves what the screens have shown", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  room.write("planets.csv", SHEET);
  const [ana, wall] = await Promise.all([room.page(PHONE, "ana"), room.page(DESKTOP)]);
  const [ben, cy] = [room.join("--name ben"), room.terminal(room.ssh("cy"))];
  const beamer = room.join("--watch", [200, 50]);
  const host = room.terminal([BINARY, "host", "--server", room.banner.address], [120, 36]);
  const press = async (keys, words) => {
    host.send(keys);
    await host.expect(words);
  };
  await Promise.all([ben.expect("3 online"), cy.expect("3 online"), host.expect("cy")]);
  await press("Q", "planets.csv");
  await press("\r", "What does each column hold?");
  await press("\x1b[C".repeat(4) + "\x1b[A".repeat(4), "They are made of ice");
  await press("\r", "How is the quiz played?");
  await press("\x1b[B\r", "How many questions?");
  await press("\r", "0 of 3 have answered");

  await ana.expect("Saturn");
  await ana.photograph("everyone-open");
  await eventually(async () => {
    await ana.getByRole("button", { name: "Saturn" }).tap({ timeout: 500 });
    await ana.getByText("Yours is in").waitFor({ timeout: 500 });
  });
  const keyOf = (choice) => ben.screen().match(new RegExp(`(\\d) +${choice}`))[1];
  ben.send(keyOf("Mars"));
  await wall.expect("2 of 3 have answered");
  cy.send(keyOf("Saturn"));
  // ana and cy can be level, since speed counts in whole points.
  await Promise.all([ana.expect("Right! +1"), cy.expect("Right! +1"), ben.expect("place 3")]);
  await ben.expect("“Mars” is wrong");
  await press("p", "end the pause");
  await Promise.all([ana, wall, ben, cy, beamer].map((screen) => screen.expect("Paused")));
  await Promise.all([ana, wall, ben, cy].map((screen) => screen.expect("made of ice")));
  await Promise.all([ana.photograph("everyone-spread"), wall.photograph("everyone-wall")]);
  await press("p", "ask question 2");
  await eventually(async () => {
    host.send("n");
    await ana.getByText("Basra").waitFor({ timeout: 2000 });
  });

  await Promise.all([ben.expect("Your answer"), cy.expect("Your answer")]);
  await ana.keyboard.type("Irak\n");
  ben.send("irak\r");
  cy.send("bottom\r");
  await wall.expect("0 of 3 got it right");
  assert.doesNotMatch(await wall.textContent("#quiz"), /irak|bottom/i);
  await press("J", "2 players");
  await press("\r", "to question 2, and 1 more like it");
  await Promise.all([ana.expect("Right! +1"), ben.expect("Right! +1"), wall.expect("2 of 3 got")]);
  await ana.photograph("everyone-accepted");
  const score = (await ana.textContent("#own-score")).match(/\d+/)[0];
  await press("s", "saved in");
  const folder = readdirSync(room.home).find((name) => name.startsWith("results"));
  const csv = readFileSync(join(room.home, folder, "quiz-players.csv"), "utf8");
  assert.match(csv, new RegExp(`1,1,ana,${score},2,0`));
});

test("long choices are whole on a small phone, and a key that is held answers nothing", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  const ana = await room.page({ ...PHONE, viewport: { width: 360, height: 640 } }, "ana");
  await ana.expect("1 online");
  room.run("admin", "quiz", resolve(import.meta.dirname, "../fixtures/inputs/long-choices.csv"));
  await ana.expect("The buzzers are open");
  await ana.photograph("long-choices");
  const isCut = (buttons) => buttons.map((it) => it.scrollHeight > it.clientHeight + 1);
  const boxes = ana.locator("#choices, #choices button");
  assert.deepEqual(await boxes.evaluateAll(isCut), Array(5).fill(false));
  await ana.locator("body").dispatchEvent("keydown", { key: "1", repeat: true });
  await ana.keyboard.press("2");
  const second = await ana.locator("#choices bdi").nth(1).textContent();
  await eventually(() => assert.ok(room.run("quiz", "results", "--by", "answer").includes(second)));
});

test("a phone follows from one game to the next", async (t) => {
  const room = new Room(t);
  const game = `quiz host ${room.write("pack.txt", PACKS.typed)} --seats 1 --time 1s`;
  await room.host(game);
  const ana = await room.page(PHONE, "ana");
  await ana.expect("Nobody has won");
  await room.stop();
  await room.host(game.replace("--seats 1", "--seats 2"));
  await ana.expect("Waiting for 1 more");
});

test("an answer that comes too late paints nothing", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  const [ana, ben] = [await room.page(DESKTOP, "ana"), room.join("--name ben")];
  await ana.expect("2 online");
  room.run("admin", "quiz", room.write("pack.txt", PACKS.typed));
  await ben.expect("SPACE to BUZZ");
  ben.send(" ");
  await ana.expect("is answering");
  await ana.keyboard.type(" Jupiter\n\n");
  await ana.getByRole("button", { name: "Sit out" }).click();
  await ana.locator("#view").click();
  await ana.keyboard.type("ddp");
  await ana.expect("Locked");
  assert.match(room.run("get", "32", "20"), /never painted/);
});
