// Declarations that the build provides: see scripts/build-embed.sh and app/src/bin/player/.

declare const VERSION: number;

declare module "*.css" {
  const text: string;
  export default text;
}

interface Options {
  site: string;
  worker: string;
  model: string;
  config: string;
  run: string;
  spec: string;
  files: string[];
}

interface MountedPlayer {
  setStep(step: number | undefined): void;
  free(): void;
}

interface PlayerModule {
  default(options: { module_or_path: string }): Promise<unknown>;
  MountedPlayer: new (parent: HTMLElement, options: Options) => MountedPlayer;
}
