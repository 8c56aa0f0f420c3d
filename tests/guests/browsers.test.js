// A pixel, a buzz, the timeline and a reconnect in Firefox and in WebKitGTK, which Playwright cannot drive, through WebDriver.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import test from "node:test";
import { Builder, By, Key } from "selenium-webdriver";
import { eventually, PACKS, Room, SCREENSHOTS } from "./room.js";

const ENGINES = {
  Firefox: {
    driver: ["geckodriver"],
    capabilities: {
      browserName: "firefox",
      "moz:firefoxOptions": {
        args: ["-headless"],
        // Loopback is never proxied, and whatever else Firefox asks for goes nowhere.
        prefs: {
          "network.proxy.type": 1,
          "network.proxy.socks": "127.0.0.1",
          "network.proxy.socks_port": 9,
        },
      },
    },
  },
  WebKit: {
    driver: ["xvfb-run", "--auto-servernum", "WebKitWebDriver"],
    capabilities: { browserName: "MiniBrowser" },
  },
};

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function launch(t, { driver: [program, ...words], capabilities }) {
  const port = await freePort();
  const flags = [...words, "--host=127.0.0.1", `--port=${port}`];
  // A process group of its own, so that the X server ends with it.
  const driver = spawn(program, flags, { stdio: "ignore", detached: true });
  await once(driver, "spawn");
  const browsers = [];
  t.after(async () => {
    await Promise.allSettled(browsers.map((browser) => browser.quit()));
    process.kill(-driver.pid);
  });
  const url = `http://127.0.0.1:${port}`;
  await eventually(() => fetch(`${url}/status`));
  browsers.push(await new Builder().usingServer(url).withCapabilities(capabilities).build());
  return browsers[0];
}

for (const [name, engine] of Object.entries(ENGINES)) {
  test(`${name} places a pixel, buzzes, looks back, and comes back after a restart`, async (t) => {
    const room = new Room(t);
    const browser = await launch(t, engine);
    await room.host("serve --cooldown 1h");
    const find = (id) => browser.findElement(By.id(id));
    const expect = (id, text) =>
      eventually(async () =>
        assert.match(
          await browser.executeScript(`return document.getElementById("${id}").innerText`),
          text,
        ),
      );
    await browser.get(room.banner.web);
    await eventually(() => find("name").sendKeys("cy", Key.ENTER));
    await expect("place", /Ready/);
    await browser
      .actions()
      .move({ origin: await find("view"), x: 3, y: 3 })
      .click()
      .perform();
    await expect("place", /Place red/);
    await find("place").click();
    await expect("story", /32,20 is red, by cy/);

    await eventually(() => find("show-past").click());
    await expect("past-moment", /1 of 1 .* cy at 32,20/);
    await browser.actions().sendKeys(Key.ESCAPE).perform();

    room.run("admin", "quiz", room.write("pack", PACKS.typed));
    await expect("verdict", /The buzzers are open/);
    await find("buzzer").click();
    await expect("verdict", /You were first/);
    await browser.actions().sendKeys("mars", Key.ENTER).perform();
    await expect("place", /★ 1 bonus/);
    mkdirSync(SCREENSHOTS, { recursive: true });
    writeFileSync(join(SCREENSHOTS, `${name}.png`), await browser.takeScreenshot(), "base64");

    await room.stop();
    await expect("trouble", /Reconnecting/);
    await room.host("serve --cooldown 1h");
    await expect("presence", /cy · 1 online/);
  });
}
