import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import test from "node:test";
import {
  bitmap,
  BLUE,
  DESKTOP,
  eventually,
  expectColor,
  ORANGE,
  PHONE,
  Room,
  spot,
  WHITE,
} from "./room.js";

const IMAGE = resolve(import.meta.dirname, "../../docs/screenshot.png");
const MARKUP = "<img src=x onerror=a()>";

/** The opaque colours that are drawn, sorted. */
function flatColors(view) {
  const { data } = view.getContext("2d").getImageData(0, 0, view.width, view.height);
  const colors = new Set();
  for (let at = 0; at < data.length; at += 4)
    if (data[at + 3] === 255) colors.add(data.slice(at, at + 3).join());
  return [...colors].sort();
}

/** The pixel that is at a place on the screen. */
async function pixelAt(page, position) {
  await page.keyboard.press("Escape");
  await page.expect("Pick a pixel");
  await page.click("#view", { position });
  await page.expect(/^\d+,\d+ is/);
  return (await page.textContent("#story-text")).split(" ")[0];
}

test("keys place as in the terminal, names stay text, and the page outlasts a crash", async (t) => {
  const room = new Room(t);
  await room.host("serve --cooldown 1h --title Mural");
  const [ana, wall] = [await room.page(DESKTOP, MARKUP), await room.page(DESKTOP)];
  await ana.expect("Pick a pixel");
  for (const key of ["ArrowRight", "d", "Enter"]) await ana.keyboard.press(key);
  await ana.keyboard.press("Escape");
  await ana.keyboard.down("Enter");
  await ana.keyboard.down("Enter");
  await ana.expect("Enter again to place orange");
  await ana.keyboard.up("Enter");
  await ana.keyboard.press("Enter");
  await Promise.all([
    ana.expect(`32,20 is orange, by ${MARKUP}`),
    wall.expect(MARKUP),
    expectColor(wall, 32, 20, ORANGE),
  ]);
  await ana.click("#undo");
  await ana.expect("Undone: 32,20 is white again, and you have your turn back");
  await ana.click("#place");
  await ana.expect("Locked");

  await room.stop();
  await ana.expect("Reconnecting");
  await room.host("serve --cooldown 1h --title Mural");
  room.run("admin", "fill", "2,2,12x8", "blue");
  room.run("admin", "protect", "2,2,12x8");
  room.run("admin", "say", MARKUP);
  room.run("admin", "template", IMAGE, "--at", "36,4", "--fit", "24x24");
  await Promise.all([
    ana.expect("Locked"),
    expectColor(ana, 5, 5, BLUE),
    expectColor(wall, 5, 5, BLUE),
  ]);
  await ana.click("#next");
  await Promise.all([ana.expect("is white"), wall.expect("ssh -p")]);
  assert.equal(await ana.locator("img:not(#qr, #link-qr)").count(), 0);
  room.run("admin", "finish-in", "0");
  await ana.expect("Final standings");
  await ana.getByRole("button", { name: "All pixels" }).click();
  // Neither the template, the fence nor the cursor is left on the picture.
  await eventually(async () =>
    assert.deepEqual(
      await ana.locator("#view").evaluate(flatColors),
      [BLUE, ORANGE, WHITE].map(String).sort(),
    ),
  );
});

test("a phone waits at closed doors, and then pinches, drags and scrolls", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  room.run("admin", "doors", "closed");
  const cy = await room.page(PHONE, "cy");
  await cy.expect("ask the host to admit");
  room.run("admin", "admit", await cy.textContent("#code"));
  await cy.expect("cy · 1 online");

  const position = await spot(cy, 12, 20);
  assert.equal(await pixelAt(cy, position), "12,20");
  const [device, box] = [
    await cy.context().newCDPSession(cy),
    await cy.locator("#view").boundingBox(),
  ];
  const touch = async (...moves) => {
    const fingers = (offsets) =>
      offsets.map((offset, id) => ({ id, x: box.width / 2 + offset, y: box.y + box.height / 2 }));
    for (const [index, offsets] of moves.entries())
      await device.send("Input.dispatchTouchEvent", {
        type: index ? "touchMove" : "touchStart",
        touchPoints: fingers(offsets),
      });
    await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };
  const column = async () => parseInt(await pixelAt(cy, position));
  await touch([-30, 30], [-60, 60], [-120, 120]);
  assert.equal(await column(), 27);
  await touch([0], [-50], [-117]);
  assert.equal(await column(), 32);
  await cy.mouse.move(box.width / 2, box.y + 50);
  await cy.mouse.wheel(0, 600);
  await eventually(async () => assert.ok((await column()) < 30));
});

test("a phone is told why a long command of the host holds its pixels", async (t) => {
  const room = new Room(t);
  await room.host("serve --size 4096x4096");
  const cy = await room.page(PHONE, "cy");
  await cy.expect("cy · 1 online");
  const fill = room.start("admin", "fill", "0,0,4096x4096", "red");
  await cy.expect("The host is filling an area");
  fill.kill("SIGINT");
  await cy.locator("#trouble").waitFor({ state: "hidden" });
});

test("the address opens at a spot, and a reload keeps the view, the colour and a put-away banner", async (t) => {
  const room = new Room(t);
  await room.host("serve --size 500x500");
  room.run("put", "400", "30", "blue", "--name", "ana");
  room.run("admin", "say", "Welcome");
  const cy = await room.blankPage(PHONE);
  await cy.goto(`${room.banner.web}/#400,30`);
  await cy.giveName("cy");
  await cy.expect("400,30 is blue, by ana");
  await cy.tap("#pick");
  await cy.keyboard.press("+");
  await cy.waitForURL(/#400,30,48$/);
  await cy.tapUntilHidden("#close-banner");
  await cy.reload();
  await Promise.all([cy.expect(/Ready · blue/), cy.expect(/400,.?30/)]);
  assert.equal(await cy.isVisible("#banner"), false);
  room.run("put", "7", "9", "red", "--name", "ben");
  await cy.tap("#show-people");
  await cy.getByRole("button", { name: /ben 7,9/ }).tap();
  await Promise.all([cy.expect("7,9 is red, by ben"), cy.waitForURL(/#7,9,48$/)]);
});

test("a picture from the device becomes a template, is copied through the lock, and is saved", async (t) => {
  const room = new Room(t);
  await room.host("serve --cooldown 1s --title Mural");
  const cy = await room.page(PHONE, "cy");
  await cy.tap("#next");
  await cy.setInputFiles("#picture-file", room.write("notes.png", "no picture"));
  await cy.expect("no picture that this browser can read");
  await cy.setInputFiles(
    "#picture-file",
    room.write(
      "flag.bmp",
      bitmap(20, 10, (x) => (x < 10 ? [240, 9, 9] : BLUE)),
    ),
  );
  await cy.expect("20×10");
  await cy.fill("#template-side", "2");
  await cy.tap("#view", { position: await spot(cy, 11, 5) });
  await cy.expect("corner is at 10,5");
  await cy.tap("#close-template");
  await cy.reload();
  await cy.expect("0/2");
  await cy.expect("Ready");
  await cy.keyboard.type("NN");
  await cy.expect("The template is complete");
  const colors = [10, 11].map((x) => JSON.parse(room.run("get", `${x}`, "5", "--json")).color);
  assert.deepEqual(colors, ["#E50000", "#0083C7"]);

  await cy.tap("#show-menu");
  const [download] = await Promise.all([cy.waitForEvent("download"), cy.tap("#menu-save")]);
  const png = readFileSync(await download.path());
  assert.deepEqual(
    [download.suggestedFilename(), png.readUInt32BE(16), png.readUInt32BE(20)],
    ["Mural.png", 2048, 1280],
  );
});

test("a right-to-left name leaves the header in order", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  const page = await room.page(PHONE, "محمد");
  await page.expect("1 online");
  const [name, count] = await page
    .locator("#presence > bdi")
    .evaluateAll((parts) => parts.map((it) => it.getBoundingClientRect().x));
  assert.ok(name < count);
});

test("an old browser is told so", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  const page = await room.blankPage(PHONE);
  await page.addInitScript(() => delete globalThis.DecompressionStream);
  await page.goto(room.banner.web);
  await page.expect("This browser is too old");
  assert.equal(await page.isVisible("#place"), false);
});

test("letter keys work by their place on a Russian keyboard", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  const ana = await room.page(DESKTOP, "ana");
  await Promise.all([ana.expect("Pick a pixel"), ana.expect("Ready")]);
  await ana.locator("#view").dispatchEvent("keydown", { key: "в", code: "KeyD" });
  for (const key of ["Enter", "Enter"]) await ana.keyboard.press(key);
  await eventually(() => assert.match(room.run("get", "33", "20"), /ana/));
});
