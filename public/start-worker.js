// Worker file names have no content hash. The caller passes its version in this script's query
// string, which is forwarded so that a newer page never loads a stale cached worker.
const workerName = location.search.startsWith("?player") ? "player-worker" : "worker";

importScripts(`./${workerName}.js${location.search}`);

wasm_bindgen({ module_or_path: `./${workerName}_bg.wasm${location.search}` }).catch(reportError);
