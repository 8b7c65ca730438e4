/** Where and how a command runs. */
export interface Context {
  /** The real path of the working folder, or of `--dir`. */
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** True on a terminal, unless `--yes` or `--json` was given. */
  interactive: boolean;
  /** On the command line, where a misspelt command is taken for a template. */
  commandNames?: string[];
}

export interface Outcome {
  exitCode: number;
  /** Printed with `--json`. */
  json: object;
  /** Printed otherwise. Other people's text in it has been through `escapeControls`. */
  text: string;
}
