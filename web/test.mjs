// Drives the built site in headless Chromium: node web/test.mjs SITE [FOLDER FOR PICTURES]
// It needs npm's playwright-core on NODE_PATH, and chromium on the PATH or in $CHROMIUM.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { basename, delimiter, extname, join } from "node:path";

const { chromium } = createRequire(import.meta.url)("playwright-core");
const [site, pictures] = process.argv.slice(2);

// As plain as a static host can be: it does not even know the type of WebAssembly.
const server = createServer((request, response) => {
    const path = join(site, basename(new URL(request.url, "http://localhost").pathname) || "index.html");
    const type = { ".html": "text/html", ".js": "text/javascript" }[extname(path)];
    response.writeHead(existsSync(path) ? 200 : 404, { "Content-Type": type ?? "application/octet-stream" });
    response.end(existsSync(path) ? readFileSync(path) : "");
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
const root = `http://127.0.0.1:${server.address().port}/`;

const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});

/** Runs `play` on a page, and returns the errors and GL warnings that it left in the console. */
async function visit(address, play) {
    const page = await browser.newPage({ viewport: { width: 800, height: 450 } });
    const faults = [];
    page.setDefaultTimeout(120_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => {
        if (line.type() === "error" || line.text().includes("INVALID_")) faults.push(line.text());
    });
    await page.goto(root + address);
    await play(page).catch((error) => assert.fail(`${address}: ${error.stack}\n${faults.join("\n")}`));
    await page.close();
    return faults;
}

async function waitFrames(page, count) {
    for (let frame = 0; frame < count; frame++) {
        await page.evaluate(() => new Promise(requestAnimationFrame));
    }
}

async function started(page) {
    await page.waitForFunction(() => !document.querySelector("#message").checkVisibility() ||
        !document.querySelector("#message").textContent.startsWith("Loading"));
    assert.ok(await page.locator("#message").isHidden(), await page.locator("#message").textContent());
    await waitFrames(page, 4);
}

async function picture(page, name) {
    const png = await page.screenshot();
    if (pictures && name) writeFileSync(join(pictures, `${name}.png`), png);
    return png;
}

/** A paused demo's picture after `act` and 30 single steps. */
async function afterSteps(page, act, name) {
    await page.keyboard.press("r");
    await act();
    for (let step = 0; step < 30; step++) await page.keyboard.press("n");
    await waitFrames(page, 3);
    const png = await picture(page, name);
    await page.mouse.up();
    return png;
}

async function drop(page, files) {
    const dataTransfer = await page.evaluateHandle((files) => {
        const transfer = new DataTransfer();
        Object.entries(files).forEach(([name, text]) => transfer.items.add(new File([text], name)));
        return transfer;
    }, files);
    await page.dispatchEvent("canvas", "drop", { dataTransfer });
}

const checks = {};

checks["the gallery shows a picture and a link for each demo"] = () => visit("", async (page) => {
    const widths = await page.locator("article a img").evaluateAll((all) => all.map((one) => one.naturalWidth));
    assert.deepEqual(widths.map(Boolean), [true, true, true]);
    await picture(page, "gallery");
});

for (const demo of ["tornado", "boids", "wall_fracture"]) {
    checks[`${demo} draws a picture that changes`] = () => visit(`${demo}.html?no-overlay&skip=30`, async (page) => {
        await started(page);
        const first = await picture(page);
        assert.ok(first.length > 50_000, "the picture is nearly blank");
        await waitFrames(page, 10);
        assert.ok(!first.equals(await picture(page, demo)), "the picture stands still");
    });

    checks[`${demo} answers the mouse`] = () => visit(`${demo}.html?no-overlay&paused`, async (page) => {
        await started(page);
        await page.mouse.move(330, 250);
        const left = () => afterSteps(page, async () => {});
        const untouched = await left();
        assert.ok(untouched.equals(await left()), "the same steps gave another picture");
        // The wall is shot with a click. The others follow the button while it is down.
        const press = demo === "wall_fracture"
            ? () => page.mouse.click(330, 250)
            : () => page.mouse.down().then(() => page.waitForTimeout(500)).then(() => waitFrames(page, 3));
        assert.ok(!untouched.equals(await afterSteps(page, press, `${demo}-pressed`)), "nothing happened");
    });
}

checks["a dropped mesh opens with its materials, and P saves a picture"] = () =>
    visit("wall_fracture.html?paused&panel&quality=medium", async (page) => {
        await started(page);
        const said = [];
        page.on("console", (line) => said.push(line.text()));
        const opened = page.waitForEvent("console", (line) => line.text().includes("opened /théière.obj"));
        await drop(page, {
            "red.mtl": "newmtl red\nKd 0.8 0.1 0.1\n",
            "théière.obj": "mtllib red.mtl\nusemtl red\nv 0 0 0\nv 2 0 0\nv 0 0 2\nv 0 3 0\nf 1 2 3\nf 2 1 4\nf 3 2 4\nf 1 3 4\n",
        });
        await opened;
        assert.ok(!said.join().includes("missing"), said.join());
        await waitFrames(page, 3);
        await picture(page, "dropped");
        const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("p")]);
        assert.equal(readFileSync(await download.path()).subarray(1, 4).toString(), "PNG");
    });

checks["an unknown scene is explained on the page"] = async () => {
    const faults = await visit("boids.html?scene=whale", (page) => page.getByText("the built-in scenes are").waitFor());
    return faults.filter((fault) => !fault.includes("whale"));
};

for (const [name, check] of Object.entries(checks)) {
    const faults = await check().catch((error) => [error.message]);
    console.log(faults.length ? `FAILED ${name}\n${faults.slice(0, 5).join("\n")}` : `ok ${name}`);
    if (faults.length) process.exitCode = 1;
}
await browser.close();
server.close();
