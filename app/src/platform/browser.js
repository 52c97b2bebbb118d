// DOM operations that are implemented in JavaScript, because web-sys needs much more code.

/**
 * Returns the files of `transfer`, including the contents of directories. Each file from a
 * directory has a `projectPath` property.
 * @param {DataTransfer} transfer
 * @returns {Promise<File[]>}
 */
export async function readDroppedFiles(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const readItem = (/** @type {DataTransferItem} */ item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory
      ? readDirectory(/** @type {FileSystemDirectoryEntry} */ (entry))
      : item.getAsFile();
  };
  return (await Promise.all(items.map(readItem))).flat().filter((file) => file !== null);
}

/** @param {FileSystemDirectoryEntry} directory @returns {Promise<File[]>} */
async function readDirectory(directory) {
  const [reader, files] = [directory.createReader(), /** @type {File[]} */ ([])];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return files;
    for (const entry of entries.filter((child) => !child.name.startsWith("."))) {
      if (entry.isDirectory)
        files.push(...(await readDirectory(/** @type {FileSystemDirectoryEntry} */ (entry))));
      else files.push(await readEntry(/** @type {FileSystemFileEntry} */ (entry)));
    }
  }
}

/** @param {FileSystemFileEntry} entry @returns {Promise<File>} */
async function readEntry(entry) {
  const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
  return Object.assign(file, { projectPath: entry.fullPath.replace(/^\//, "") });
}

/** @param {string} name @param {BlobPart} content */
export function downloadContent(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: name.split("/").pop() }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Returns the text of all rules of the page's linked stylesheets. */
export function getStyleRules() {
  const styleSheets = [...document.styleSheets].filter((styleSheet) => styleSheet.href);
  return styleSheets
    .flatMap((styleSheet) => [...styleSheet.cssRules].map((rule) => rule.cssText))
    .join("\n");
}

/** @param {Element} element */
export const serializeXml = (element) => new XMLSerializer().serializeToString(element);

/**
 * Downloads `element` as a PNG of `width` by `height` CSS pixels, at a pixel ratio of 2.
 * @param {string} name
 * @param {Element} element
 * @param {number} width
 * @param {number} height
 */
export async function downloadElementPng(name, element, width, height) {
  const style = Object.assign(document.createElement("style"), { textContent: getStyleRules() });
  const svgText = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">
    <foreignObject width="100%" height="100%">${serializeXml(style)}${serializeXml(element)}</foreignObject></svg>`;
  const image = Object.assign(new Image(), {
    src: `data:image/svg+xml,${encodeURIComponent(svgText)}`,
  });
  await image.decode();
  const canvas = new OffscreenCanvas(2 * width, 2 * height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  downloadContent(name, await canvas.convertToBlob());
}

/** Imports the editor module, which is fetched on first use. */
export const loadEditor = () => import(new URL("editor.js", document.baseURI).href);

/**
 * @param {Element} element
 * @param {() => void} onResize
 */
export function observeSize(element, onResize) {
  new ResizeObserver(onResize).observe(element);
}
