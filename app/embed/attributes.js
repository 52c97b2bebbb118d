// Parses the attributes of a <diverge-trace>.

/** The attributes that select the model and the trace. */
export const SOURCE_ATTRIBUTES = ["model", "config", "run", "spec", "view", "catalogue", "trace"];

/** The maximum value of the player's `u32` step parameter, which selects the last step. */
const MAX_STEP = 2 ** 32 - 1;

/** @param {Element} element @returns {number | undefined} NaN if the `step` attribute is invalid. */
export function parseStep(element) {
  const step = element.getAttribute("step");
  if (!step) return undefined;
  if (step === "last") return MAX_STEP;
  return /^[1-9]\d*$/.test(step) ? Math.min(Number(step), MAX_STEP) : Number.NaN;
}

/** @param {Element} element @returns {Omit<Options, "site" | "worker">} */
export function parseOptions(element) {
  const [model, config, run, spec, view, catalogue, trace] = SOURCE_ATTRIBUTES.map(
    (name) => element.getAttribute(name) ?? "",
  );
  if (!model && !spec && !trace) {
    throw new Error("<diverge-trace> needs a “model”, a “spec” or a “trace”.");
  }
  if (Number.isNaN(parseStep(element))) {
    throw new Error("The “step” of <diverge-trace> is a number from 1, or “last”.");
  }
  const resolveUrl = (/** @type {string} */ url) => url && new URL(url, document.baseURI).href;
  const configName = resolveUrl(config).match(/([^/?#]+)\.cfg([?#]|$)/)?.[1];
  const files = [configName ? config : "", view, catalogue, trace].filter(Boolean).map(resolveUrl);
  return { model, config: configName ?? config, run, spec: resolveUrl(spec), files };
}
