// Reads and edits `.cfg` text without the engine's parser. Editing requires one constant per line.

const KEYWORD = /\b(SPECIFICATION|INIT|NEXT|CONSTANT|INVARIANT|PROPERTY|CHECK_DEADLOCK)S?\b/;

/**
 * Returns the tokens of each section of the config `text`, keyed by the singular form of the
 * section's keyword.
 * @param {string} text
 */
function parseSections(text) {
  const [, ...parts] = text
    .replace(/\\\*.*/g, "")
    .replaceAll("PROPERTIES", "PROPERTY")
    .split(KEYWORD);
  /** @type {Record<string, string[]>} */
  const sections = {};
  for (let index = 0; index < parts.length; index += 2) {
    const tokens = parts[index + 1].match(/\w+|\S/g) ?? [];
    sections[parts[index]] = [...(sections[parts[index]] ?? []), ...tokens];
  }
  return sections;
}

/**
 * Returns a canonical form of the config `text`, which is independent of formatting.
 * @param {string} text
 */
export const normalizeConfig = (text) =>
  Object.entries(parseSections(text))
    .filter(([, tokens]) => tokens.length > 0)
    .map(([keyword, tokens]) => [keyword, ...tokens].join(" "))
    .sort()
    .join("\n");

/** @param {string} text */
export const getInvariants = (text) => parseSections(text).INVARIANT ?? [];

/** @param {string} text */
export const getProperties = (text) => parseSections(text).PROPERTY ?? [];

/**
 * Returns the value of each `name = value` line in `text`, keyed by name.
 * @param {string} text
 */
export const getConstants = (text) =>
  Object.fromEntries(
    [...text.matchAll(/^ *(\w+) *= *(.*)$/gm)].map((match) => [match[1], match[2]]),
  );

/** @param {string} text @param {Record<string, string>} constants */
export const setConstants = (text, constants) =>
  text.replace(/^( *(\w+) *= *).*$/gm, (line, prefix, name) =>
    name in constants ? prefix + constants[name] : line,
  );

/**
 * Replaces the sections of `text` that match `pattern` with a single section that lists `names`
 * under `keyword`.
 * @param {string} text @param {RegExp} pattern @param {string} keyword @param {string[]} names
 */
function replaceSection(text, pattern, keyword, names) {
  const remainder = text.replace(RegExp(`^${pattern.source}\\b.*\\n(?: +.*\\n)*`, "gm"), "");
  return names.length > 0 ? `${remainder}${[keyword, ...names].join("\n    ")}\n` : remainder;
}

/** @param {string} text @param {string[]} invariants */
export const setInvariants = (text, invariants) =>
  replaceSection(text, /INVARIANTS?/, "INVARIANTS", invariants);

/** @param {string} text @param {string[]} properties */
export const setProperties = (text, properties) =>
  replaceSection(text, /PROPERT(?:Y|IES)/, "PROPERTIES", properties);
