// Prints measurements as a Markdown table.

/**
 * Formats `value` with three significant digits and `unit`. Returns a dash if `value` is NaN, which
 * denotes a missing measurement.
 * @param {number} value
 * @param {string} unit
 */
export const formatQuantity = (value, unit) =>
  Number.isNaN(value) ? "–" : `${Number(value.toPrecision(3))} ${unit}`;

/** @param {string[]} cells */
export const printRow = (cells) => console.log(`| ${cells.join(" | ")} |`);

/** @param {string[]} columnNames */
export function printHeader(columnNames) {
  printRow(columnNames);
  printRow(columnNames.map(() => "---"));
}
