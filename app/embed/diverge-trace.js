// Defines <diverge-trace>. The WebAssembly module loads when the first instance nears the viewport.
import { parseOptions, parseStep, SOURCE_ATTRIBUTES } from "./attributes.js";
import { styles, syncColorScheme } from "./styles.js";

const SITE_URL = new URL(".", import.meta.url).href;

/** @type {Promise<PlayerModule> | undefined} */
let playerModulePromise;

async function loadPlayer() {
  if (!globalThis.WebAssembly) {
    throw new Error("This player needs WebAssembly, which this browser lacks or has turned off.");
  }
  try {
    /** @type {PlayerModule} */
    const player = await import(`${SITE_URL}player.js?${VERSION}`);
    await player.default({ module_or_path: `${SITE_URL}player_bg.wasm?${VERSION}` });
    return player;
  } catch (error) {
    playerModulePromise = undefined;
    throw new Error(`The player's files did not load from ${SITE_URL} (${error}).`);
  }
}

/** @param {string} className */
const createDiv = (className) => Object.assign(document.createElement("div"), { className });

/**
 * Removes the landmark roles and pane tab stops in `root`. The landmarks would duplicate the host
 * page's, and the panes do not scroll.
 */
function removeLandmarksAndTabStops(/** @type {ShadowRoot} */ root) {
  for (const section of root.querySelectorAll("section")) section.role = "group";
  for (const pane of root.querySelectorAll("div[tabindex]")) pane.removeAttribute("tabindex");
}

class DivergeTrace extends HTMLElement {
  static observedAttributes = [...SOURCE_ATTRIBUTES, "step"];

  #player = createDiv("player");
  /** @type {MountedPlayer | undefined} */
  #mountedPlayer;
  #visibilityObserver = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && this.#mountPlayer(),
    { rootMargin: "200px" },
  );

  constructor() {
    super();
    const [frame, slot] = [createDiv("frame"), document.createElement("slot")];
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [styles];
    root.append(frame);
    frame.append(this.#player, slot);
    syncColorScheme(frame, this.#player);
    slot.addEventListener("slotchange", () => {
      const isBlank = !this.firstElementChild && !this.textContent?.trim();
      frame.classList.toggle("has-children", !isBlank);
    });
    new MutationObserver(() => removeLandmarksAndTabStops(root)).observe(root, {
      childList: true,
      subtree: true,
    });
  }

  connectedCallback() {
    if (!this.#mountedPlayer) this.#visibilityObserver.observe(this);
  }

  // An element that is moved in the DOM reconnects before the microtask runs, and keeps its step.
  disconnectedCallback() {
    queueMicrotask(() => this.isConnected || this.#unmountPlayer());
  }

  /** @param {string} name @param {string | null} oldValue @param {string | null} newValue */
  attributeChangedCallback(name, oldValue, newValue) {
    if (oldValue === newValue) return;
    if (name === "step" && this.#mountedPlayer && !Number.isNaN(parseStep(this))) {
      this.#mountedPlayer.setStep(parseStep(this));
    } else if (this.isConnected) {
      this.#unmountPlayer();
      this.#visibilityObserver.observe(this);
    }
  }

  async #mountPlayer() {
    this.#visibilityObserver.disconnect();
    try {
      playerModulePromise ??= loadPlayer();
      const { MountedPlayer } = await playerModulePromise;
      if (this.#mountedPlayer || !this.isConnected) return;
      const worker = `${SITE_URL}start-worker.js?player-${VERSION}`;
      const options = { ...parseOptions(this), site: SITE_URL, worker };
      this.#unmountPlayer();
      this.#mountedPlayer = new MountedPlayer(this.#player, options);
      this.#mountedPlayer.setStep(parseStep(this));
    } catch (error) {
      const textContent = /** @type {Error} */ (error).message;
      this.#player.replaceChildren(
        Object.assign(createDiv("failure"), { role: "alert", textContent }),
      );
    }
  }

  #unmountPlayer() {
    this.#visibilityObserver.disconnect();
    this.#mountedPlayer?.free();
    this.#mountedPlayer = undefined;
    this.#player.replaceChildren();
  }
}

// The host page may include this script more than once.
if (!customElements.get("diverge-trace")) customElements.define("diverge-trace", DivergeTrace);
