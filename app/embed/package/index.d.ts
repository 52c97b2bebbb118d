export interface DivergeTraceAttributes {
  /** The directory name of a bundled model, such as `homies`. */
  model?: string;
  /** The name of one of the model's configs, or the URL of a `.cfg` file. */
  config?: string;
  /** The initial step, 1-based. */
  step?: number | `${number}` | "last";
  /** The name of a script in the model's tour. */
  run?: string;
  /** The URL of a `.tla` file. Modules that the spec extends must be in the same directory. */
  spec?: string;
  /** The URL of a view module. */
  view?: string;
  /** The URL of a catalogue.json, which supplies invariant titles and designs. */
  catalogue?: string;
  /** The URL of a trace: ITF, or TLC's output. */
  trace?: string;
}

declare global {
  interface HTMLElementTagNameMap {
    "diverge-trace": HTMLElement;
  }
}
