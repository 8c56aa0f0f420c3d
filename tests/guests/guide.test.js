// The manual: the guide's commands are run as they are printed, but on loopback, and every link leads somewhere.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import test from "node:test";
import { BINARY, eventually, Room } from "./room.js";

const DOCS = resolve(import.meta.dirname, "../../docs");
/** The commands that take over a terminal: what each shows when it works, and whether it starts a server. */
const INTERACTIVE = [
  [/^termplace$/, /\d online/, true],
  [/^termplace host /, /Teams/, true],
  [/^termplace quiz host /, /termplace join/, true],
  [/^termplace quiz play/, /buzz/i, false],
  [/^(termplace join|ssh) /, /\d online/, false],
];

function blocks(page, language) {
  return Array.from(page.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms")), (it) =>
    it[1].trim(),
  );
}

for (const name of ["playing.md", "hosting.md", "quiz.md", "bots.md"])
  test(`the commands of ${name} work, in their order`, async (t) => {
    const [room, page] = [new Room(t), readFileSync(join(DOCS, name), "utf8")];
    await room.host("serve --memory --cooldown 0");
    await room.join("--name ben").expect("1 online");
    const { address, web_port } = room.banner;
    const { env } = room.options;
    Object.assign(env, { TERMPLACE_SERVER: address, PATH: `${dirname(BINARY)}:${env.PATH}` });
    room.write("plants.csv", blocks(page, "csv")[0] ?? "");
    const local = (text) =>
      text
        .replaceAll("192.168.1.20:7523", `127.0.0.1:${web_port}`)
        .replace(/ssh -p \d+ (\w+)@\S+/, (_, user) => room.ssh(user).join(" "))
        .replaceAll("192.168.1.20", address)
        .replaceAll("curl ", "curl --fail --noproxy '*' ");
    let stopServer = () => room.stop();
    assert.ok(blocks(page, "sh").length > 1);
    for (const block of blocks(page, "sh")) {
      const [, shown, serves] = INTERACTIVE.find(([command]) => command.test(block)) ?? [];
      if (!shown) {
        execFileSync("sh", ["-ec", local(block)], {
          ...room.options,
          stdio: "pipe",
          timeout: 60_000,
        });
        continue;
      }
      if (serves) await stopServer();
      const flags = serves ? ` --bind 127.0.0.1 --port ${address.split(":")[1]}` : "";
      const line = `echo $$ > pid; unset TERMPLACE_SERVER; PATH=${env.PATH}; exec ${local(block)}${flags}`;
      const terminal = room.terminal(["sh", "-c", line], [120, 36]);
      await eventually(() =>
        assert.match(terminal.screen(), shown, `${block}\n${terminal.screen()}`),
      );
      const pid = Number(readFileSync(join(room.home, "pid"), "utf8"));
      if (serves) stopServer = () => process.kill(pid, "SIGTERM") && terminal.expect("exit ");
    }
  });

test("each link in the manual leads to a file, and to a heading in it", () => {
  const pages = readdirSync(DOCS, { recursive: true }).filter((name) => name.endsWith(".md"));
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const broken = [];
  for (const page of [...pages, "../README.md"].map((name) => join(DOCS, name))) {
    for (const [link, path, anchor] of readFileSync(page, "utf8").matchAll(
      /\]\((?!http)([^)#]*)#?([^)]*)\)/g,
    )) {
      const file = path ? resolve(dirname(page), path) : page;
      const anchors = () =>
        Array.from(readFileSync(file, "utf8").matchAll(/^#+ (.*)/gm), (it) => anchorOf(it[1]));
      if (!existsSync(file) || (anchor && !anchors().includes(anchor)))
        broken.push(`${page}: ${link}`);
    }
  }
  assert.deepEqual(broken, []);
});
