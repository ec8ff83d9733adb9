// The Web Worker: it starts Python, then what the camera needs, and passes requests to worker/main.py.

import { asFrame, makeBridge, networkService, opencvServices } from "./bridge.js";
import { openDownloads, release } from "./downloads.js";

const NETWORKS = ["locator", "reader", "checker"];
const FOR_PYODIDE = ["pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"];
const PACKS = ["numpy.bin", "cheney.bin"];
const FOR_THE_CAMERA = ["opencv.wasm", "ort.wasm", ...NETWORKS.map((name) => `${name}.onnx`)];
const BYTECODE = "bytecode";
const LIBRARY = "/library";

let python;
let downloads;
let cameraFiles;
let bytecode;
let store;
let answer;
const heap = () => python._module.HEAPU8;
const { services, javascript } = makeBridge(heap);
const bytesOf = async (response) => new Uint8Array(await response.arrayBuffer());
const load = (name) => import(downloads.url(name));
const fetched = (names) => Promise.all(names.map(downloads.file));

/** Not `compileStreaming`, for which Chromium keeps a second copy of every module. */
async function compile(response) {
  const bytes = await bytesOf(response);
  return WebAssembly.compile(bytes).finally(() => release(bytes));
}

/** Write the files of a pack from the builder into Python's file system. */
async function unpack(response) {
  const bytes = await bytesOf(
    new Response(response.body.pipeThrough(new DecompressionStream("gzip"))),
  );
  let at = bytes.indexOf(10) + 1;
  for (const [name, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)))) {
    const path = `${LIBRARY}/${name}`;
    python.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    python.FS.writeFile(path, bytes.slice(at, at + size), { canOwn: true });
    at += size;
  }
  release(bytes);
}

async function startPython(site) {
  let done = 0;
  downloads = await openDownloads(site, (count) => {
    done += count;
    postMessage({ progress: done / total });
  });
  const total = await downloads.missing([...FOR_PYODIDE, ...PACKS, ...FOR_THE_CAMERA]);
  const [{ loadPyodide }, engine, [wasm, library, lock], packs] = await Promise.all([
    load("pyodide.js"),
    load("pyodide.asm.js"),
    fetched(FOR_PYODIDE),
    fetched(PACKS),
  ]);
  cameraFiles = fetched(FOR_THE_CAMERA);
  cameraFiles.catch(() => {}); // `startCamera` reports it
  // Pyodide fetches its library by itself. Nothing in the worker may reach the network from here on.
  globalThis.fetch = async () => library;
  const [module, lockFileContents] = await Promise.all([compile(wasm), lock.text()]);
  python = await new Promise((resolve, reject) => {
    // Pyodide only logs a failure here, such as a lack of memory, and then waits for ever.
    WebAssembly.instantiateStreaming = async (_, imports) => {
      const instance = WebAssembly.instantiate(module, imports);
      instance.catch(reject);
      return { module, instance: await instance };
    };
    const indexURL = downloads.url("pyodide.js").replace(/[^/]*$/, "");
    const options = { indexURL, lockFileContents, createPyodideModule: engine.default };
    loadPyodide(options).then(resolve, reject);
  });
  await Promise.all(packs.map(unpack));
  python.registerJsModule("javascript", javascript);
  python.runPython(`import sys; sys.path.insert(0, "${LIBRARY}"); sys.dont_write_bytecode = True`);
  store = (await (await downloads.cached(BYTECODE))?.blob()) ?? new Blob();
  const compiled = await bytesOf(store);
  bytecode = python.runPython(`
    from pocket.worker.bytecode import BytecodeCache
    lambda stored: BytecodeCache(stored.to_bytes())`)(compiled);
  release(compiled);
  bytecode.install();
  answer = python.pyimport("pocket.worker.main").answer;
  bytecode.drop_imported_files(LIBRARY);
}

/** Start an Emscripten module from the response that holds its WebAssembly. */
async function instantiate(name, response, options = {}) {
  const [script, module] = await Promise.all([load(name), compile(response)]);
  return new Promise((resolve, reject) => {
    const instantiateWasm = (imports, receive) =>
      WebAssembly.instantiate(module, imports)
        .then((made) => receive(made, module))
        .catch(reject);
    script.default({ ...options, instantiateWasm }).then(resolve, reject);
  });
}

async function startCamera() {
  const [opencv, onnxruntime, ...weights] = await cameraFiles;
  const [cv, ort, ...bytes] = await Promise.all([
    instantiate("opencv.js", opencv),
    instantiate("ort.js", onnxruntime, { numThreads: 1 }),
    ...weights.map(bytesOf),
  ]);
  const named = Object.fromEntries(NETWORKS.map((name, n) => [name, bytes[n]]));
  Object.assign(services, opencvServices(cv, heap), { network: networkService(ort, named, heap) });
  bytes.forEach(release);
  cameraFiles = null;
  await keepBytecode();
}

async function keepBytecode() {
  const proxy = bytecode.new_records();
  const records = proxy.toJs();
  proxy.destroy();
  if (!records.length) return;
  store = new Blob([store, ...records]);
  await downloads.keep(BYTECODE, new Response(store));
}

async function serve(request, picture) {
  if (request.do === "start-python") return { value: await startPython(request.site) };
  if (request.do === "start-camera") return { value: await startCamera() };
  services.picture = () => [null, [asFrame(picture)]];
  const reply = JSON.parse(answer(JSON.stringify(request)));
  if (!picture) return reply;
  services.forgetAll();
  await keepBytecode(); // numpy imports some modules only when they are first used
  return reply;
}

self.onmessage = async ({ data: { id, request, picture } }) => {
  const failure = (error) => ({
    failure: { name: error.name, message: String(error.message ?? error) },
  });
  const reply = await serve(request, picture).catch(failure);
  const transfer = picture ? [picture.data.buffer] : [];
  postMessage({ id, ...reply, pixels: picture?.data }, { transfer });
};
