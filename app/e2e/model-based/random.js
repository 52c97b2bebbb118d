// A seeded pseudorandom number generator: SHA-256 in counter mode.
import { createHash } from "node:crypto";

export class Random {
  #counter = 0;

  /** @param {number} seed */
  constructor(seed) {
    this.seed = seed;
  }

  /** Returns an integer in `[0, limit)`. @param {number} limit */
  nextInteger(limit) {
    const digest = createHash("sha256")
      .update(`${this.seed}:${this.#counter++}`)
      .digest();
    return digest.readUInt32BE() % limit;
  }

  /** @template T @param {readonly T[]} items @returns {T} */
  chooseItem(items) {
    return items[this.nextInteger(items.length)];
  }

  /** @template {{ weight: number }} T @param {T[]} items Weights must be integers. @returns {T} */
  chooseWeighted(items) {
    return this.chooseItem(items.flatMap((item) => Array(item.weight).fill(item)));
  }
}
