import test from "node:test";
import { BLUE, DESKTOP, expectColor, ORANGE, PACKS, PHONE, RED, Room, spot } from "./room.js";

test("a terminal, OpenSSH and a browser draw together, stay locked, and buzz in one round", async (t) => {
  const room = new Room(t);
  await room.host("serve --cooldown 1h");
  let [ana, ben] = [room.join("--name ana"), room.terminal(room.ssh("ben", "ed25519"))];
  const cy = await room.page(PHONE, "cy");
  await Promise.all([ana, ben, cy].map((player) => player.expect("3 online")));
  ana.send("\r\r");
  ben.send("d\x1b[C\r\r");
  await cy.tap("#view", { position: await spot(cy, 34, 20) });
  await cy.getByLabel("blue", { exact: true }).tap();
  await cy.getByText("Place blue").tap();
  await cy.expect("Locked");

  await cy.tapUntilHidden("#let-go");
  await cy.keyboard.press("f");
  for (const [index, rgb] of [RED, ORANGE, BLUE].entries())
    await expectColor(cy, 32 + index, 20, rgb);
  const stories = ["32,20 is red, by ana", "33,20 is orange, by ben", "34,20 is blue, by cy"];
  for (const [index, story] of stories.entries()) {
    [ana, ben].forEach((terminal) => terminal.send(`g${32 + index},20\r`));
    await cy.click("#view", { position: await spot(cy, 32 + index, 20) });
    await Promise.all([ana, ben, cy].map((player) => player.expect(story)));
  }

  [ana, ben].forEach((terminal) => terminal.send("q"));
  await Promise.all([ana, ben].map((terminal) => terminal.expect("exit 0")));
  [ana, ben] = [room.join("--name ana"), room.terminal(room.ssh("somebody", "ed25519"))];
  await cy.reload();
  await Promise.all([
    ana.expect("locked"),
    ben.expect("locked"),
    cy.expect("Locked"),
    ben.expect("ben · 3 online"),
    cy.expect("cy · 3 online"),
  ]);

  room.run("admin", "quiz", room.write("pack", PACKS.typed), "--show-wrong");
  for (const [terminal, guess] of [
    [ana, "Venus"],
    [ben, "Pluto"],
  ]) {
    await terminal.expect("SPACE to BUZZ");
    terminal.send(` ${guess}\r`);
    await cy.expect(`✗ ${guess}`);
    await ben.expect(`✗ ${guess}`);
  }
  await cy.locator("#buzzer:enabled").waitFor();
  await cy.tap("#buzzer");
  await cy.expect("You were first");
  await cy.keyboard.type("mars");
  await cy.keyboard.press("Enter");
  await Promise.all([
    cy.expect("Right! +5 and a bonus pixel"),
    ana.expect("cy is right"),
    ben.expect("cy wins"),
  ]);
  await cy.expect("★ 1 bonus");
});

test("a game of its own is played by OpenSSH and a browser, who both keep its end", async (t) => {
  const room = new Room(t);
  room.write("pack", PACKS.choices);
  await room.host("quiz host pack --seats 2");
  const [wall, cy] = [await room.page(DESKTOP), await room.page(PHONE, "cy")];
  await Promise.all([wall.expect("Waiting for 1 more"), wall.expect("ssh -p")]);
  const ben = room.terminal(room.ssh("ben"));
  await ben.expect("Fingers on buzzers");
  const late = room.terminal(room.ssh("late"));
  await Promise.all([
    late.expect("game is full"),
    late.expect("exit 3"),
    cy.expect("<b>largest</b>"),
    ben.expect("BUZZ"),
  ]);
  ben.send("1");
  await cy.getByRole("button", { name: "✗ Mars", disabled: true }).waitFor();
  await cy.locator("#buzzer:enabled").waitFor();
  await cy.getByText("Jupiter").tap();
  await Promise.all([
    ben.expect("2. ben (-1)"),
    ben.expect("exit 0"),
    cy.expect("★ cy ★"),
    wall.expect("★ cy ★"),
  ]);
});
