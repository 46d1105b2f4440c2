// Holds the built site to the hashes in tests/hashes.txt: node tests/hashes_in_browser.mjs SITE
// It needs what web/test.mjs needs.

import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { basename, delimiter, join } from "node:path";

const { chromium } = createRequire(import.meta.url)("playwright-core");
const site = process.argv[2];
const server = createServer((request, response) => {
    const path = join(site, basename(request.url.split("?")[0]));
    response.writeHead(existsSync(path) ? 200 : 404).end(existsSync(path) ? readFileSync(path) : "");
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
const root = `http://127.0.0.1:${server.address().port}`;

const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});

/** The last thing that a demo says in a run with no window. */
async function outcome(demo, query) {
    const page = await browser.newPage();
    const predicate = (line) => line.text().includes("state hash") || line.type() === "error";
    const [line] = await Promise.all([
        page.waitForEvent("console", { predicate, timeout: 600_000 }),
        page.goto(`${root}/${demo}.html?headless&${query}`, { waitUntil: "commit" }),
    ]);
    await page.close();
    return line.text();
}

const pins = readFileSync(new URL("hashes.txt", import.meta.url), "utf8").split("\n");
for (const pin of pins.filter((line) => line && !line.startsWith("#"))) {
    const [demo, scene, kernel, steps, hash] = pin.split(/\s+/);
    const said = await outcome(demo, new URLSearchParams({ scene, kernel, steps }));
    const holds = said.endsWith(`state hash ${hash}`);
    console.log(holds ? `ok ${pin}` : `FAILED ${pin}\n${said}`);
    if (!holds) process.exitCode = 1;
}
await browser.close();
server.close();
