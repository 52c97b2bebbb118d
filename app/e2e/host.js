// Serves a static host site under a sub-path, with the npm package unpacked into it.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { gzipSync } from "node:zlib";
import sirv from "sirv";
import { ROOT } from "./site.js";

const BASE_PATH = "/team/docs";

export async function serveHost() {
  const temporaryDirectory = mkdtempSync(`${tmpdir()}/host-`);
  const tarball = execFileSync("bash", ["scripts/pack.sh", temporaryDirectory], { cwd: ROOT });
  execFileSync("tar", ["xf", String(tarball).trim()], { cwd: temporaryDirectory });
  const staticDirectory = `${temporaryDirectory}/package/static`;
  cpSync(`${ROOT}public/models/homies`, `${staticDirectory}/specs`, { recursive: true });

  /** @type {string[]} */
  const servedPaths = [];
  const serveStatic = sirv(staticDirectory, { dev: true, etag: true });
  const server = createServer((request, response) => {
    const url = request.url?.startsWith(BASE_PATH)
      ? request.url.slice(BASE_PATH.length)
      : "/missing";
    response.on("finish", () => response.statusCode === 200 && servedPaths.push(url.split("?")[0]));
    serveStatic(Object.assign(request, { url }), response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${port}${BASE_PATH}/`,
    /** The path of each response with status 200, including duplicates. */
    servedPaths,
    countGzippedBytes: () =>
      servedPaths.reduce(
        (sum, path) => sum + gzipSync(readFileSync(staticDirectory + path)).length,
        0,
      ),
    /** @param {string} path @param {string} text */
    writeFile: (path, text) => writeFileSync(`${staticDirectory}/${path}`, text),
    close() {
      server.close().closeAllConnections();
      rmSync(temporaryDirectory, { recursive: true });
    },
  };
}
