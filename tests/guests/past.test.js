// The timeline, the finale and the report, in a browser and over ssh.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { BLUE, eventually, expectColor, PHONE, RED, Room, spot, WHITE } from "./room.js";

const PROJECTOR = { viewport: { width: 1280, height: 720 }, reducedMotion: "reduce" };
const DIMMED_BLUE = [48, 81, 97];

/** ana and ben have two pixels each on top of a vandal's, who has been rolled back. */
async function afterAVandal(t) {
  const room = new Room(t);
  await room.host("serve --cooldown 0");
  const phone = await room.page(PHONE, "ana");
  await phone.expect("Ready");
  room.run("put", "32", "20", "blue", "--name", "ben");
  room.run("put", "10", "10", "black", "--name", "vandal");
  for (const key of ["Enter", "Enter"]) await phone.keyboard.press(key);
  await eventually(() => assert.match(room.run("get", "32", "20"), /ana/));
  room.run("put", "32", "20", "black", "--name", "vandal");
  for (const x of ["40", "41"]) room.run("put", x, "20", "blue", "--name", "ben");
  room.run("admin", "ban", "vandal", "--rollback");
  return { room, phone };
}

test("a phone and OpenSSH scrub from the first pixel to the last, and never meet the vandal", async (t) => {
  const { room, phone } = await afterAVandal(t);
  await phone.tap("#show-past");
  await phone.expect("4 of 4");
  const ssh = room.terminal(room.ssh("cy"));
  await ssh.expect("Enter Enter");
  ssh.send("z");
  await ssh.expect("the end");
  ssh.send("\x1b[H");
  for (const [step, words, color] of [
    [0, "A blank canvas", WHITE],
    [1, "ben at 32,20", BLUE],
    [2, "ana at 32,20", RED],
    [3, "ben at 40,20", RED],
    [4, "ben at 41,20", RED],
  ]) {
    await phone.fill("#past-step", String(step));
    await Promise.all([phone.expect(words), ssh.expect(words), expectColor(phone, 32, 20, color)]);
    await expectColor(phone, 10, 10, WHITE);
    ssh.send(".");
  }
  await phone.tap("#past-mine");
  await phone.expect("Your place is 2 of 3, with 1 pixel standing of 1 placed");
  await Promise.all([expectColor(phone, 32, 20, RED), expectColor(phone, 40, 20, DIMMED_BLUE, 2)]);
  await phone.tap("#past-mine");
  await phone.locator("#view").tap({ position: await spot(phone, 32, 20) });
  await phone.expect(/red by ana at .*, before that +blue by ben at [^,]*\.$/);
  await phone.photograph("past");
  await phone.locator("#past-step").blur();
  for (const key of ["Enter", "Enter"]) await phone.keyboard.press(key);

  const [download] = await Promise.all([phone.waitForEvent("download"), phone.tap("#save")]);
  room.run("timelapse", "out.gif", "--clean");
  assert.deepEqual(readFileSync(await download.path()), readFileSync(join(room.home, "out.gif")));
  await phone.tapUntilHidden("#past-now");
  await phone.expect("Ready");
  assert.equal(room.run("history").trim().split("\n").length, 1 + 8);
});

test("the finale ends on the winner, each player sees their part, and the report needs no network", async (t) => {
  const { room, phone } = await afterAVandal(t);
  const wall = await room.page(PROJECTOR);
  await expectColor(wall, 41, 20, BLUE);
  for (let x = 0; x < 40; x++) room.run("put", String(x), "30", "blue", "--name", "ben");
  room.run("admin", "finish-in", "0");
  await Promise.all([wall.expect("Skip"), expectColor(wall, 39, 30, WHITE)]);
  assert.doesNotMatch(await wall.locator("body").innerText(), /ben/);
  await phone.expect("Your place is 2 of 2");
  await expectColor(phone, 40, 20, DIMMED_BLUE, 2);
  await Promise.all([wall.photograph("finale-playing"), phone.photograph("finale-own")]);
  await Promise.all([wall.expect("ben wins"), expectColor(wall, 39, 30, BLUE)]);
  await wall.photograph("finale");
  for (const words of ["Skip", "ben wins"]) {
    await wall.keyboard.press(" ");
    await wall.expect(words);
  }

  room.run("report", "out.html");
  const report = await room.blankPage(PHONE);
  await report.setContent(readFileSync(join(room.home, "out.html"), "utf8"));
  await report.expect("ben wins");
  const widths = await report.locator("img").evaluateAll((all) => all.map((it) => it.naturalWidth));
  assert.deepEqual(widths, [1344, 640, 448, 448, 448, 448]);
  assert.equal(await report.locator("html").evaluate((it) => it.scrollWidth), PHONE.viewport.width);

  room.run("admin", "new-round");
  await phone.expect("Round 2");
  room.run("admin", "finish-in", "0");
  await phone.expect("You have placed no pixel in this round");
  await eventually(async () => assert.equal(await wall.locator("#winner").innerText(), "Finished"));
});
