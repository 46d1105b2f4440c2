// Runs one demo in the page's canvas. It follows miniquad's gl.js, and gives the program what
// common/src/page.rs asks for. The address's query is the command line: ?scene=city&panel
"use strict";

const demo = canvas.dataset.demo;
const message = document.querySelector("#message");
const note = document.querySelector("#note");
const picker = document.querySelector("#files");
const bytesAt = (start, length) => new Uint8Array(wasm_memory.buffer, start >>> 0, length);
const textAt = (start, length) => new TextDecoder().decode(bytesAt(start, length));

function fail(text) {
    console.error(text);
    message.textContent = text;
    message.hidden = false;
}

/** Shows a line over the running demo, until it is clicked or has had its time. */
function tell(text) {
    console.log(text);
    note.textContent = text;
    note.hidden = false;
    clearTimeout(tell.timer);
    tell.timer = setTimeout(() => (note.hidden = true), 8000);
}

async function copy(what, text) {
    try {
        await navigator.clipboard.writeText(text);
        tell(`The ${what} is copied.`);
    } catch {
        // A plain http: page has no clipboard, and a browser may refuse it.
        prompt(`Copy this ${what}:`, text);
    }
}

let isUnsaved = false;

const page = {
    // gl.js lacks this one.
    glDepthMask: (isOn) => gl.depthMask(Boolean(isOn)),
    page_milliseconds: () => performance.now(),
    page_arguments(buffer, capacity) {
        const flags = [...new URLSearchParams(location.search)].map(
            ([name, value]) => (value ? `--${name}=${value}` : `--${name}`),
        );
        return new TextEncoder().encodeInto([demo, ...flags].join("\0"), bytesAt(buffer, capacity)).written;
    },
    page_say(text, length, isFatal) {
        (isFatal ? fail : console.log)(textAt(text, length));
    },
    page_download(name, nameLength, bytes, length) {
        const link = document.createElement("a");
        link.download = textAt(name, nameLength);
        link.href = URL.createObjectURL(new Blob([bytesAt(bytes, length).slice()]));
        link.click();
        setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    },
    page_copy_link(flags, length) {
        const link = new URL(location.pathname, location.href);
        link.search = new URLSearchParams(JSON.parse(textAt(flags, length)));
        copy("link", link.href);
    },
    page_copy_text: (text, length) => copy("text", textAt(text, length)),
    page_ask_for_text(text, length, buffer, capacity) {
        const typed = prompt("New value:", textAt(text, length));
        return typed === null ? -1 : new TextEncoder().encodeInto(typed, bytesAt(buffer, capacity)).written;
    },
    page_choose_files: () => picker.click(),
    page_has_touch_screen: () => matchMedia("(pointer: coarse)").matches,
    page_set_unsaved: (flag) => (isUnsaved = Boolean(flag)),
};

// Browsers hide the renderer's name behind an extension, and the program picks its quality by it.
function nameTheRenderer(imports) {
    const usual = imports.glGetString;
    imports.glGetString = (name) => {
        const details = name === gl.RENDERER && gl.getExtension("WEBGL_debug_renderer_info");
        return usual(details ? details.UNMASKED_RENDERER_WEBGL : name);
    };
}

// A file is held twice while it is read, and its mesh takes several times its size.
const MAX_DROP_MIB = 256;

// gl.js counts a name's letters and not its bytes, which cuts short any that is not ASCII.
async function openFiles(files) {
    if (files.length === 0) {
        return tell("That is not a file. Drop a scene or a mesh from your own computer.");
    }
    if (files.reduce((sum, file) => sum + file.size, 0) > MAX_DROP_MIB << 20) {
        return tell(`A page can open ${MAX_DROP_MIB} MiB at most. Use a smaller file, or run the demo natively.`);
    }
    const contents = [];
    for (const file of files) {
        try {
            contents.push([new TextEncoder().encode(file.name), new Uint8Array(await file.arrayBuffer())]);
        } catch {
            return tell(`${file.name} cannot be read. If it is a folder, drop the files that are in it.`);
        }
    }
    const handOver = (bytes) => {
        const start = wasm_exports.allocate_vec_u8(bytes.length);
        bytesAt(start, bytes.length).set(bytes);
        return [start, bytes.length];
    };
    note.hidden = true;
    wasm_exports.on_files_dropped_start();
    contents.forEach((file) => wasm_exports.on_file_dropped(...file.flatMap(handOver)));
    wasm_exports.on_files_dropped_finish();
}

// By `deltaMode`: a pixel, a line and a page.
const POINTS_PER_UNIT = [1, 100 / 3, 500];
// A pinch on a trackpad comes as a wheel with Ctrl, in far smaller steps than a notch of a real one.
const PINCH_GAIN = 8;
const MAX_PINCH_STEP = 25;

// gl.js drops the unit, and the fractions that a trackpad sends. common/src/studio/wheel.rs takes hundredths.
function turnWheel(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
    // Firefox gives lines only to a page that asks for the mode first.
    const points = event.deltaY * POINTS_PER_UNIT[event.deltaMode];
    const gain = event.ctrlKey && Math.abs(points) < MAX_PINCH_STEP ? PINCH_GAIN : 1;
    wasm_exports.mouse_wheel(0, Math.round(-100 * gain * points));
}

// gl.js does not tell of Cmd, so Cmd+R would restart the demo. Nor does a key that is pressed with it ever come up.
function pressWithCmd(event) {
    if (!event.metaKey) return;
    event.stopImmediatePropagation();
    if (event.type === "keydown") {
        wasm_exports.key_down(into_sapp_keycode(event.code), SAPP_MODIFIER_CTRL, event.repeat);
        wasm_exports.key_up(into_sapp_keycode(event.code), 0);
    }
}

function listen() {
    window.ondrop = (event) => {
        event.preventDefault();
        openFiles([...event.dataTransfer.files]);
    };
    picker.onchange = async () => {
        if (picker.files.length > 0) await openFiles([...picker.files]);
        picker.value = "";
    };
    note.onclick = () => (note.hidden = true);
    window.addEventListener("wheel", turnWheel, { capture: true, passive: false });
    ["keydown", "keypress"].forEach((type) => window.addEventListener(type, pressWithCmd, { capture: true }));
    // A button that is let go outside the page would otherwise stay down.
    canvas.onpointerdown = (event) => event.pointerType === "touch" || canvas.setPointerCapture(event.pointerId);
    // gl.js tells only of the whole page's focus, but keys come to the canvas alone.
    canvas.onblur = () => setTimeout(() => wasm_exports.focus(false));
    window.onbeforeunload = (event) => {
        if (isUnsaved) event.preventDefault();
    };
}

// gl.js would load it too, but only from a host that knows the MIME type of WebAssembly.
async function start() {
    if (!document.createElement("canvas").getContext("webgl2")) {
        throw new Error("This browser has no WebGL 2.");
    }
    const response = await fetch(`${demo}.wasm`);
    if (!response.ok) {
        throw new Error(`${demo}.wasm: ${response.status} ${response.statusText}`);
    }
    Object.assign(importObject.env, page);
    nameTheRenderer(importObject.env);
    const { instance } = await WebAssembly.instantiate(await response.arrayBuffer(), importObject);
    [wasm_exports, wasm_memory] = [instance.exports, instance.exports.memory];
    message.hidden = true;
    wasm_exports.main();
    listen();
}

// A panic has given its own message by now. An allocation that fails gives none.
function explain(error) {
    const isTrap = error instanceof WebAssembly.RuntimeError;
    if (!isTrap) {
        fail(error.message);
    } else if (message.hidden) {
        fail("The demo has stopped, most likely because the page ran out of memory. Load the page again.");
    }
}

window.addEventListener("error", ({ error }) => error instanceof WebAssembly.RuntimeError && explain(error));
canvas.addEventListener("contextmenu", (event) => event.preventDefault());
start().catch(explain);
