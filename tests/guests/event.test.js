// An event from start to finish, with a terminal, OpenSSH and browsers.

import assert from "node:assert/strict";
import test from "node:test";
import {
  bitmap,
  BLUE,
  DESKTOP,
  eventually,
  expectColor,
  ORANGE,
  PACKS,
  PHONE,
  RED,
  Room,
  WHITE,
} from "./room.js";

const GREEN = [2, 0xbe, 1];
const FLAGS = { north: RED, east: BLUE, south: ORANGE, west: GREEN };

test("four teams draw their flags, and the round's results outlast a new round and a restart", async (t) => {
  const room = new Room(t);
  await room.host("serve --cooldown 0");
  const admin = (...words) => room.run("admin", ...words);
  const standings = (...flags) =>
    room
      .run("standings", "--json", ...flags)
      .trim()
      .split("\n")
      .map((line) => Object.values(JSON.parse(line)));
  for (const [index, [team, color]] of Object.entries(FLAGS).entries()) {
    admin("team", "add", team);
    const flag = room.write(
      "flag.bmp",
      bitmap(index + 1, 1, () => color),
    );
    admin("template", flag, "--at", `20,${18 + index}`, "--team", team);
  }
  admin(
    "template",
    room.write(
      "all.bmp",
      bitmap(9, 9, () => RED),
    ),
  );
  const [ana, wall] = [room.join("--name ana"), await room.page(DESKTOP)];
  await ana.expect("Pick your team");
  ana.send("1");
  const ben = room.terminal(room.ssh("rude", "ed25519"));
  await ben.expect("Pick your team");
  ben.send("\x1b[B\x1b[B\r");
  await ben.expect("team east");
  const cy = await room.page(PHONE, "cy");
  await cy.getByRole("button", { name: "south" }).tap();
  const dee = await room.page(PHONE, "dee");
  await dee.getByText("Not now").tap();
  admin("team", "assign", "dee", "west");

  for (const [index, terminal] of [ana, ben].entries()) {
    for (let done = 0; done <= index; done++) {
      await terminal.expect(`template ${done}/${index + 1}`);
      terminal.send("N");
    }
    await terminal.expect(`template ${index + 1}/${index + 1}`);
  }
  for (const [page, total, count] of [
    [cy, 3, 3],
    [dee, 4, 2],
  ]) {
    for (let done = 0; done < count; done++) {
      await page.expect(`${done}/${total}`);
      await page.keyboard.press("N");
    }
    await page.expect(`${count}/${total}`);
  }

  admin("rename", "rude", "ben");
  await ben.expect("You are now called ben");
  const newPhone = await room.page(PHONE, "dee");
  await newPhone.getByText("Not now").tap();
  admin("merge", "dee-2", "dee");
  await Promise.all([newPhone.expect("dee (west)"), newPhone.expect("2/4")]);
  await newPhone.keyboard.press("N");
  await newPhone.expect("3/4");

  room.run("put", "20", "18", "black", "--name", "vandal");
  admin("moderator", "ben");
  await ben.expect("You are a moderator");
  ben.send("g20,18\rx3");
  await ben.expect("by vandal");
  ben.send("a");
  await ben.expect("Lit: 1 pixel by vandal");
  ben.send("by");
  await Promise.all([ben.expect("Banned vandal"), expectColor(wall, 20, 18, RED)]);
  ben.send("x");

  admin("quiz", room.write("pack", PACKS.typed));
  await cy.tap("#buzzer");
  await cy.expect("You were first");
  await cy.keyboard.type("the fourth\n");
  await ana.expect("cy is wrong");
  admin("quiz", "--accept", "cy");
  await Promise.all(
    [ana, ben, wall].map((screen) => screen.expect("The host accepts cy's “the fourth”")),
  );
  await cy.expect("★ 1 bonus");

  admin("finish-in", "0");
  await Promise.all([ana.expect("Final standings"), ana.expect("75%")]);
  await eventually(async () =>
    assert.deepEqual(await wall.locator("#teams li").allTextContents(), [
      "1north100%",
      "2east100%",
      "3south100%",
      "4west75%",
    ]),
  );
  await eventually(() => admin("new-round"));
  await Promise.all([cy.expect("Round 2"), cy.expect("0/3"), ana.expect("round 2")]);
  admin("template", "--clear");
  await expectColor(wall, 20, 18, WHITE);
  await room.stop();
  await room.host("serve --cooldown 0");
  await Promise.all([newPhone.expect("dee (west)"), newPhone.expect("0/4")]);
  assert.deepEqual(standings("--round", "1"), [
    [1, "cy", "south", 3, 3, 5],
    [1, "dee", "west", 3, 3, 0],
    [3, "ben", "east", 2, 2, 0],
    [4, "ana", "north", 1, 1, 0],
  ]);
  assert.deepEqual(standings("--teams")[0], [1, "north", 0, 0, 0, 0]);
});

test("whoever joins between rounds is asked for a team in the next, and a pick made offline counts", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  for (const team of "abcdef") room.run("admin", "team", "add", `team ${team}`);
  room.run("admin", "finish-in", "0");
  const cy = await room.page({ ...PHONE, viewport: { width: 568, height: 270 } }, "cy");
  await cy.expect("cy · 1 online");
  room.run("admin", "new-round");
  await cy.expect("Pick your team");
  assert.equal(await cy.locator("#team-menu").evaluate((it) => it.scrollTop), 0);
  await room.stop();
  await cy.locator("#trouble").waitFor();
  await cy.tapUntilHidden("#team-list :text('team b')");
  await room.host("serve");
  await cy.expect("cy (team b)");
  assert.match(await cy.textContent("#team-list [aria-pressed=true]"), /^team b/);
});
