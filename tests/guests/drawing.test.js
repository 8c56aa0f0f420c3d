// The page's queue, brush and templates.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { bitmap, BLUE, DESKTOP, eventually, PHONE, Room, spot, touch, WHITE } from "./room.js";

/** 20 of its 7x5 pixels are not white. */
const SPRITE = [".rr.rr.", "rrbrbrr", ".rrrrr.", "..rrr..", "...r..."];
const COLORS = { ".": WHITE, r: [240, 9, 9], b: BLUE };

function writeSprite(room) {
  const colorAt = (x, y) => COLORS[SPRITE[Math.floor(y / 100)][Math.floor(x / 100)]];
  return room.write("sprite.bmp", bitmap(700, 500, colorAt));
}

/** Where pixels have been placed, in order. */
function placed(room) {
  const lines = room.run("history", "--json").trim().split("\n").filter(Boolean);
  return lines.map(JSON.parse).map(({ x, y }) => `${x},${y}`);
}

test("an enlarged sprite becomes a template that is dragged, pinched, kept, painted and saved", async (t) => {
  const room = new Room(t);
  await room.host("serve --cooldown 0 --title Mural");
  const cy = await room.page(PHONE, "cy");
  await cy.expect("Ready");
  await cy.tap("#next");
  await cy.setInputFiles("#picture-file", room.write("notes.png", "no picture"));
  await cy.expect("no picture that this browser can read");
  await cy.setInputFiles("#picture-file", writeSprite(room));
  await Promise.all([cy.expect("7×5"), cy.expect("corner is at 29,18")]);
  await cy.keyboard.press("f");
  await cy.waitForURL((url) => !url.hash);
  const at = (...xs) => Promise.all(xs.map((x) => spot(cy, x, 20)));
  await touch(cy, await at(32), await at(22), await at(12));
  await cy.expect("corner is at 9,18");
  await touch(cy, await at(10, 20), await at(10, 25), await at(10, 30));
  await cy.expect("14×10");

  const tab = await room.blankPage(PHONE, cy);
  await tab.goto(room.banner.web);
  await tab.expect("0/80");
  await tab.tap("#next");
  await tab.fill("#template-side", "7");
  await tab.expect("corner is at 9,18");
  room.run("admin", "template", writeSprite(room), "--fit", "7x5");
  await tab.expect("The host has shared a template");
  await tab.tapUntilHidden("#paint-template");
  await tab.expect("20/20");
  assert.equal(placed(room).length, 20);
  assert.equal(JSON.parse(room.run("get", "11", "19", "--json")).color, "#0083C7");

  await tab.tap("#show-menu");
  const [download] = await Promise.all([tab.waitForEvent("download"), tab.tap("#menu-save")]);
  const png = readFileSync(await download.path());
  assert.deepEqual(
    [download.suggestedFilename(), png.readUInt32BE(16), png.readUInt32BE(20)],
    ["Mural.png", 2048, 1280],
  );
});

test("each pixel that is queued under a lock is placed", async (t) => {
  const room = new Room(t);
  await room.host("serve --cooldown 1h");
  room.run("admin", "template", writeSprite(room), "--fit", "7x5");
  const cy = await room.page(PHONE, "cy");
  await Promise.all([cy.expect("Ready"), cy.expect("15/35")]);
  for (let count = 0; count < 20; count++) {
    await cy.tap("#next");
    await cy.tap("#place");
  }
  await cy.expect("19 queued");
  room.run("admin", "cooldown", "0");
  await cy.expect("The template is complete");
});

test("the brush draws by finger, mouse and keys, and a second finger draws nothing", async (t) => {
  const room = new Room(t);
  await room.host("serve --cooldown 0");
  const [cy, ana] = [await room.page(PHONE, "cy"), await room.page(DESKTOP, "ana")];
  await Promise.all([cy.expect("Ready"), ana.expect("Ready")]);
  const expected = [];
  const expectNew = (pixels) => {
    expected.push(...pixels.split(" "));
    return eventually(() => assert.deepEqual(placed(room), expected));
  };
  await cy.keyboard.press("o");
  await cy.expect("Drag to draw");
  const [a, b, c] = [await spot(cy, 3, 3), await spot(cy, 6, 3), await spot(cy, 6, 5)];
  await touch(cy, [a], [b], [c]);
  await expectNew("3,3 4,3 5,3 6,3 6,4 6,5");
  await touch(cy, [await spot(cy, 20, 9), c], [a, c]);

  await ana.click("#brush");
  await ana.click("#tool-box");
  await ana.dragAndDrop("#view", "#view", {
    sourcePosition: await spot(ana, 10, 10),
    targetPosition: await spot(ana, 12, 12),
  });
  await expectNew("10,10 11,10 12,10 10,11 12,11 10,12 11,12 12,12");
  await ana.keyboard.type("o ds ");
  await expectNew("32,20 33,20 32,21 33,21");
});
