// Drives the built site in headless Chromium: node web/test.mjs SITE [FOLDER FOR PICTURES] [PATTERN OF CHECKS]
// It needs npm's playwright-core on NODE_PATH, and chromium on the PATH or in $CHROMIUM.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { basename, delimiter, extname, join } from "node:path";

const { chromium } = createRequire(import.meta.url)("playwright-core");
const [site, pictures, pattern = ""] = process.argv.slice(2);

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
async function visit(address, play, device = { viewport: { width: 800, height: 450 } }) {
    const page = await browser.newPage(device);
    const faults = [];
    page.said = [];
    page.setDefaultTimeout(120_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => {
        page.said.push(line.text());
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

/** Waits for a line in the console, of those that came after the last one that was waited for. */
async function heard(page, phrase) {
    for (const end = Date.now() + 120_000; Date.now() < end; await waitFrames(page, 1)) {
        const index = page.said.findIndex((line) => line.includes(phrase));
        if (index >= 0) return page.said.splice(0, index + 1).pop();
    }
    assert.fail(`it never said "${phrase}", but only:\n${page.said.join("\n")}`);
}

async function downloaded(page, act) {
    const [download] = await Promise.all([page.waitForEvent("download"), act()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

async function click(page, place) {
    await page.mouse.click(...place);
    await waitFrames(page, 2);
}

async function tap(page, place) {
    await page.touchscreen.tap(...place);
    await waitFrames(page, 2);
}

/** The fingers land on the first list of places, rest, go through the other lists, and lift. */
async function touch(page, [first, ...later], restMs = 0) {
    const session = await page.context().newCDPSession(page);
    const send = (type, places) =>
        session.send("Input.dispatchTouchEvent", { type, touchPoints: places.map(([x, y], id) => ({ x, y, id })) });
    const landed = send("touchStart", first);
    if (restMs) await landed.then(() => page.waitForTimeout(restMs)).then(() => waitFrames(page, 3));
    // Without waiting for each, so that slow frames cannot make a swipe into a hold.
    await Promise.all([landed, ...later.map((places) => send("touchMove", places))]);
    await waitFrames(page, 2);
    await send("touchEnd", []);
    await waitFrames(page, 2);
}

/** The camera, the actions and the whole text of a replay. */
function parseReplay({ bytes }) {
    const text = bytes.toString().replace(/\s/g, "");
    const number = (name) => Number(text.match(new RegExp(`camera:.*?${name}:([^,]+)`))[1]);
    const pan = text.match(/camera:.*?pan:\(([^)]+)/)[1].split(",").map(Number);
    const actions = [...text.split("actions:")[1].matchAll(/\(\d+,(Key\('.'\)|\w+)/g)].map((match) => match[1]);
    return { text, yaw: number("yaw"), zoom: number("zoom"), pan: Math.hypot(...pan), actions };
}

function assertNear(value, expected, what) {
    assert.ok(Math.abs(value - expected) < 0.02, `${what} is ${value}, and not ${expected}`);
}

const asksBeforeLeaving = (page) =>
    page.evaluate(() => !window.dispatchEvent(new Event("beforeunload", { cancelable: true })));

const gltfOf = ({ bytes }) => JSON.parse(bytes.subarray(20, 20 + bytes.readUInt32LE(12)));

const DESKTOP = { viewport: { width: 800, height: 640 }, permissions: ["clipboard-read", "clipboard-write"] };
const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };
const SMALL_WALL = "wall_fracture.html?paused&set=sites.count=40";
const TETRAHEDRON = "v 0 0 0\nv 2 0 0\nv 0 0 2\nv 0 3 0\nf 1 2 3\nf 2 1 4\nf 3 2 4\nf 1 3 4\n";
/** Places in the open panel, on each. */
const ON_DESKTOP = {
    nextSeed: [349, 82], width: [262, 154], saveReplay: [130, 622], open: [196, 622], copyLink: [256, 622],
    exportTab: [356, 50], exportFirst: [45, 124], prefab: [45, 237],
};
const ON_PHONE = {
    tune: [120, 95], close: [368, 345], seed: [260, 436], depth: [353, 631], saveReplay: [140, 512], ballOrBlast: [100, 731],
};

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
        const opened = page.waitForEvent("console", (line) => line.text().includes("opened /théière.obj"));
        await drop(page, {
            "red.mtl": "newmtl red\nKd 0.8 0.1 0.1\n",
            "théière.obj": `mtllib red.mtl\nusemtl red\n${TETRAHEDRON}`,
        });
        await opened;
        assert.ok(!page.said.join().includes("missing"), page.said.join());
        await waitFrames(page, 3);
        await picture(page, "dropped");
        const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("p")]);
        assert.equal(readFileSync(await download.path()).subarray(1, 4).toString(), "PNG");
    });

checks["small wheel deltas zoom in proportion, in any unit"] = () => visit(`${SMALL_WALL}&panel`, async (page) => {
    await started(page);
    const zoomAfter = async (count, init) => {
        await page.mouse.move(600, 300);
        await page.evaluate(([count, init]) => {
            for (let turn = 0; turn < count; turn++) canvas.dispatchEvent(new WheelEvent("wheel", init));
        }, [count, init]);
        return parseReplay(await downloaded(page, () => click(page, ON_DESKTOP.saveReplay))).zoom;
    };
    assertNear(await zoomAfter(100, { deltaY: -0.5 }), 0.5, "a gentle swipe");
    assertNear(await zoomAfter(1, { deltaY: -3, deltaMode: 1 }), 1.5, "a notch of three lines more");
    assertNear(await zoomAfter(5, { deltaY: 2.5, ctrlKey: true }), 0.5, "a pinch back");
    await page.mouse.move(600, 300);
    await page.mouse.wheel(0, -100);
    assertNear(await zoomAfter(0, {}), 1.5, "a real notch");
}, DESKTOP);

checks["on a phone, a tap and a hold act, and fingers move the camera"] = () => visit(SMALL_WALL, async (page) => {
    await started(page);
    await picture(page, "phone");
    const replay = async () => {
        await tap(page, ON_PHONE.tune);
        await picture(page, "phone-panel");
        const saved = parseReplay(await downloaded(page, () => tap(page, ON_PHONE.saveReplay)));
        await tap(page, ON_PHONE.close);
        return saved;
    };
    await touch(page, [[[145, 400], [245, 400]], [[120, 400], [270, 400]], [[95, 400], [295, 400]]]);
    await touch(page, [[[95, 400], [295, 400]], [[115, 340], [275, 460]]]);
    let seen = await replay();
    assertNear(0.88 ** -seen.zoom, 2, "the pinch");
    assertNear(seen.yaw, Math.atan2(60, 80), "the twist");
    assert.ok(seen.pan < 0.5, `it has panned by ${seen.pan}`);

    await touch(page, [[[100, 300], [200, 300]], [[150, 400], [250, 400]]]);
    await touch(page, [[[100, 400]], [[139, 400]]]);
    seen = await replay();
    assert.ok(seen.pan > 1, `it has panned by ${seen.pan}`);
    assertNear(seen.yaw, Math.atan2(60, 80) - 4 * 39 / (390 * 0.75), "the swipe");
    assert.deepEqual(seen.actions, []);

    await tap(page, [195, 400]);
    await tap(page, ON_PHONE.ballOrBlast);
    await touch(page, [[[195, 400]], [[250, 420]]], 400);
    assert.deepEqual((await replay()).actions, ["Click", "Key('e')", "Hold", "Hold", "Release"]);
}, PHONE);

checks["a hold ends when the page loses the keyboard, and the page asks before it loses changes"] = () =>
    visit(`${SMALL_WALL}&panel`, async (page) => {
        await started(page);
        await page.mouse.move(600, 300);
        await page.mouse.down();
        await page.waitForTimeout(400);
        await waitFrames(page, 3);
        await page.evaluate(() => canvas.blur());
        await waitFrames(page, 3);
        await page.mouse.move(620, 320);
        await waitFrames(page, 2);
        await page.mouse.up();
        const save = async () => parseReplay(await downloaded(page, () => click(page, ON_DESKTOP.saveReplay)));
        assert.deepEqual((await save()).actions, ["Hold", "Release"]);

        await click(page, ON_DESKTOP.nextSeed);
        assert.equal(await asksBeforeLeaving(page), true);
        await save();
        assert.equal(await asksBeforeLeaving(page), false);
    }, DESKTOP);

checks["on a phone, a value is typed in the browser's own box"] = () => visit(`${SMALL_WALL}&panel`, async (page) => {
    await started(page);
    const offered = [];
    page.on("dialog", (dialog) => offered.push(dialog.defaultValue()) && dialog.accept("77"));
    await tap(page, ON_PHONE.seed);
    const { text } = parseReplay(await downloaded(page, () => tap(page, ON_PHONE.saveReplay)));
    assert.deepEqual([offered, text.includes("seed:77,")], [["1234"], true]);
}, PHONE);

checks["on a phone, a swipe that starts on a value scrolls, and leaves it alone"] = () =>
    visit(`${SMALL_WALL}&panel`, async (page) => {
        await started(page);
        const before = await picture(page);
        const [x, y] = ON_PHONE.depth;
        await touch(page, [[[x, y]], [[x, y - 30]], [[x + 5, y - 90]], [[x + 10, y - 150]]]);
        assert.ok(!before.equals(await picture(page, "phone-scrolled")), "it has not scrolled");
        assert.equal(await asksBeforeLeaving(page), false);
    }, PHONE);

checks["the first Ctrl+C copies"] = () => visit(`${SMALL_WALL}&panel`, async (page) => {
    await started(page);
    await click(page, ON_DESKTOP.width);
    await page.keyboard.press("Control+a");
    await page.keyboard.press("Control+c");
    await page.getByText("The text is copied").waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "10");
}, DESKTOP);

checks["a mesh that is opened comes back as its pieces"] = () => visit(`${SMALL_WALL}&set=shape.size.0=6&panel`, async (page) => {
    await started(page);
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), click(page, ON_DESKTOP.open)]);
    await chooser.setFiles({ name: "gem.obj", mimeType: "text/plain", buffer: Buffer.from(TETRAHEDRON) });
    await heard(page, "opened /gem.obj");
    await click(page, ON_DESKTOP.exportTab);
    await picture(page, "export");
    const chunks = await downloaded(page, () => click(page, ON_DESKTOP.exportFirst));
    assert.equal(chunks.name, "my-wall_fracture.glb");
    assert.ok(gltfOf(chunks).meshes.length > 20);
    const prefab = await downloaded(page, () => click(page, ON_DESKTOP.prefab));
    const pieces = gltfOf(prefab).nodes.filter((node) => /^gem_chunk_\d+$/.test(node.name));
    assert.deepEqual([prefab.name, pieces.length], ["gem.glb", 40]);
}, DESKTOP);

checks["the fish's paths are exported"] = () =>
    visit("boids.html?paused&panel&skip=12&set=schools=[(count:50)]&set=tracks=(fish:[3],every:4)", async (page) => {
        await started(page);
        await click(page, ON_DESKTOP.exportTab);
        const { bytes } = await downloaded(page, () => click(page, ON_DESKTOP.exportFirst));
        const steps = bytes.toString().trim().split("\n").map((row) => row.split(",")[0]);
        assert.deepEqual(steps, ["step", "0", "4", "8", "12"]);
    }, DESKTOP);

checks["a drop that cannot be used says what to do, and what it lacks may follow"] = () =>
    visit(SMALL_WALL, async (page) => {
        await started(page);
        await drop(page, { "chair.fbx": "" });
        await heard(page, "chair.fbx: this cannot be opened; drop a scene");
        await drop(page, {});
        await page.getByText("That is not a file").waitFor();
        // Four corners, whose coordinates are 0 or 2: as floats, their bytes are plain ASCII.
        const corners = [[0, 0, 0], [2, 0, 0], [0, 0, 2], [0, 2, 0]];
        const positions = [0, 1, 2, 1, 0, 3, 2, 1, 3, 0, 2, 3].flatMap((corner) => corners[corner]);
        await drop(page, {
            "gem.gltf": JSON.stringify({
                asset: { version: "2.0" },
                scenes: [{ nodes: [0] }],
                nodes: [{ mesh: 0 }],
                meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
                accessors: [{ bufferView: 0, componentType: 5126, count: 12, type: "VEC3", min: [0, 0, 0], max: [2, 2, 2] }],
                bufferViews: [{ buffer: 0, byteLength: 144 }],
                buffers: [{ uri: "data/gem.bin", byteLength: 144 }],
            }),
        });
        await heard(page, "cannot read data/gem.bin: drop this file on the page too");
        await drop(page, { "gem.bin": Buffer.from(new Float32Array(positions).buffer).toString("latin1") });
        await heard(page, "opened /gem.gltf");
        await drop(page, { "gem.obj": `mtllib red.mtl\n${TETRAHEDRON}` });
        assert.match(await heard(page, "opened /gem.obj"), /red.mtl is missing\ndrop what is missing/);
        await drop(page, { "red.mtl": "newmtl red\n" });
        assert.equal(await heard(page, "reloaded"), "reloaded /gem.obj");
        await drop(page, { "ring.ron": "(sites: Uniform(count: 9))" });
        await heard(page, "opened /ring.ron");
        await drop(page, { "ring.ron": '(sites: Uniform(count: 9), shape: Mesh(path: "stone.obj"))' });
        await heard(page, "drop this file on the page too");
        await drop(page, { "stone.obj": TETRAHEDRON });
        await heard(page, "reloaded /ring.ron");
    });

checks["a copied link opens the scene as it was tuned, whatever a site adds to it"] = () =>
    visit(`${SMALL_WALL}&panel&kernel=reference&set=material.preset=Wood`, async (page) => {
        await started(page);
        await click(page, ON_DESKTOP.width);
        await page.keyboard.press("Meta+a");
        await page.keyboard.type("6\n");
        await page.keyboard.press("r");
        await page.mouse.move(600, 300);
        await page.mouse.wheel(0, -200);
        const replay = async () => parseReplay(await downloaded(page, () => click(page, ON_DESKTOP.saveReplay))).text;
        const tuned = await replay();
        assert.ok(tuned.includes("size:(6.0,") && tuned.includes("zoom:2.0"), tuned);
        await click(page, ON_DESKTOP.copyLink);
        await page.getByText("The link is copied").waitFor();
        const link = await page.evaluate(() => navigator.clipboard.readText());
        await page.goto(`${link}&utm_source=news&paused&fbclid&panel`);
        await started(page);
        await heard(page, "`utm_source` in the address is no flag");
        assert.equal(await replay(), tuned);
    }, DESKTOP);

for (const [demo, scene] of Object.entries({
    tornado: "(funnel: (particles: 40000000))",
    // These would just fit in a page that held nothing else.
    boids: "(schools: [(count: 10700000)])",
    wall_fracture: "(sites: Uniform(count: 400000))",
})) {
    checks[`${demo} refuses a scene that is too large, and runs on`] = () => visit(`${demo}.html?no-overlay`, async (page) => {
        await started(page);
        await drop(page, { "huge.ron": scene });
        assert.match(await heard(page, "more memory than this page has"), /huge.ron:1:/);
        await downloaded(page, () => page.keyboard.press("p"));
    });
}

const pins = readFileSync(new URL("../tests/hashes.txt", import.meta.url), "utf8").split("\n");
for (const pin of pins.filter((line) => line && !line.startsWith("#"))) {
    const [demo, scene, kernel, steps, hash] = pin.split(/\s+/);
    checks[`${demo} has the pinned hash of ${scene} on the ${kernel} kernel`] = () =>
        visit(`${demo}.html?headless&${new URLSearchParams({ scene, kernel, steps })}`, async (page) => {
            const said = await heard(page, "state hash");
            assert.ok(said.endsWith(`state hash ${hash}`), `it should be ${hash}: ${said}`);
        });
}

checks["an unknown scene is explained on the page"] = async () => {
    const faults = await visit("boids.html?scene=whale", (page) => page.getByText("the built-in scenes are").waitFor());
    return faults.filter((fault) => !fault.includes("whale"));
};

for (const [name, check] of Object.entries(checks)) {
    if (!name.match(pattern)) continue;
    const faults = await check().catch((error) => [error.message]);
    console.log(faults.length ? `FAILED ${name}\n${faults.slice(0, 5).join("\n")}` : `ok ${name}`);
    if (faults.length) process.exitCode = 1;
}
await browser.close();
server.close();
