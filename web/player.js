// Runs one demo in the page's canvas. It follows miniquad's gl.js, and gives the program what
// common/src/page.rs asks for. The address's query is the command line: ?scene=city&panel
"use strict";

const demo = canvas.dataset.demo;
const message = document.querySelector("#message");
const bytesAt = (start, length) => new Uint8Array(wasm_memory.buffer, start >>> 0, length);
const textAt = (start, length) => new TextDecoder().decode(bytesAt(start, length));

function fail(text) {
    console.error(text);
    message.textContent = text;
    message.hidden = false;
}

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
};

// Browsers hide the renderer's name behind an extension, and the program picks its quality by it.
function nameTheRenderer(imports) {
    const usual = imports.glGetString;
    imports.glGetString = (name) => {
        const details = name === gl.RENDERER && gl.getExtension("WEBGL_debug_renderer_info");
        return usual(details ? details.UNMASKED_RENDERER_WEBGL : name);
    };
}

// gl.js counts a name's letters and not its bytes, which cuts short any that is not ASCII.
async function dropFiles(event) {
    event.preventDefault();
    const read = async (file) => [new TextEncoder().encode(file.name), new Uint8Array(await file.arrayBuffer())];
    const files = await Promise.all([...event.dataTransfer.files].map(read));
    const handOver = (bytes) => {
        const start = wasm_exports.allocate_vec_u8(bytes.length);
        bytesAt(start, bytes.length).set(bytes);
        return [start, bytes.length];
    };
    wasm_exports.on_files_dropped_start();
    files.forEach((file) => wasm_exports.on_file_dropped(...file.flatMap(handOver)));
    wasm_exports.on_files_dropped_finish();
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
    window.ondrop = dropFiles;
}

canvas.addEventListener("contextmenu", (event) => event.preventDefault());
start().catch((error) => fail(error.message));
