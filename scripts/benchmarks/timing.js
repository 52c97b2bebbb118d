// Measures the wall-clock time and peak memory of a shell command.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { ROOT } from "../../app/e2e/site.js";

export const DIVERGE = `"${ROOT}target/release/diverge"`;
const MEMORY_POLL_MILLISECONDS = 50;

/**
 * Returns the peak resident set size of process `pid` in bytes, or 0 if Linux's `/proc` is
 * unavailable.
 * @param {number | undefined} pid
 */
function readPeakBytes(pid) {
  try {
    return 1024 * Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)?.[1]);
  } catch {
    return 0;
  }
}

/** @param {string} command @param {string} workingDirectory */
export async function measureCommand(command, workingDirectory) {
  const startTime = performance.now();
  const child = spawn(`exec ${command}`, {
    cwd: workingDirectory,
    shell: true,
    stdio: ["ignore", "pipe", "inherit"],
  });
  let output = "";
  let peakBytes = 0;
  child.stdout.on("data", (chunk) => {
    output += chunk;
  });
  const memoryPoll = setInterval(() => {
    peakBytes = readPeakBytes(child.pid) || peakBytes;
  }, MEMORY_POLL_MILLISECONDS);
  const [exitCode] = await once(child, "close");
  clearInterval(memoryPoll);
  return { exitCode, output, seconds: (performance.now() - startTime) / 1000, peakBytes };
}
