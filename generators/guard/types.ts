/** What can be known of one argument before the shell runs. */
export interface Arg {
  /** The whole value if `exact`, otherwise only how it starts. */
  text: string;
  exact: boolean;
  /** It may become no word, or more than one. */
  several: boolean;
  /** Even if not exact, it holds no space or wildcard and starts with neither `-` nor `/`. */
  plain: boolean;
  /** A path that it will be, unless the command that prints it fails. */
  likely?: string;
  /** Even if not exact, it is a whole number, perhaps with blanks around it, or nothing. */
  numeric?: boolean;
  /** It holds only names of files, which this listing prints. */
  listing?: Listing | undefined;
  /** Every text that it can be, if that can be worked out. Only work/ sets this and the next four. */
  values?: () => string[] | undefined;
  /** The value as the text of a script, with an unset variable for each part that is not known. */
  script?: string | undefined;
  /** It comes from the network. */
  downloaded?: boolean | undefined;
  /** The words of an array, or of `$@`. */
  items?: Arg[];
  /** What `<(...)` gives to its reader, or the value of `export NAME=value`. */
  contents?: Arg | undefined;
  /** As it was typed. */
  source: string;
}

/** The files that a command such as `find src` can name. */
export interface Listing {
  /** Where the command runs. */
  folder: string;
  /** All that lies at or below these paths. */
  searched: string[];
  /** And all that git tracks. */
  tracked: boolean;
}

/** One state that the shell can be in. `folder` is undefined once it cannot be known. */
export interface State {
  folder: string | undefined;
  variables: Record<string, Arg>;
}

/** The states in which a piece of script can succeed, and those in which it can fail. */
export interface Ends {
  ok: State[];
  failed: State[];
}

/** One program about to run. */
export interface Call {
  words: Arg[];
  /** Its `NAME=value` prefixes. */
  settings: Arg[];
  folder: string | undefined;
  /** Another program starts it, so the shell's functions and aliases do not apply. */
  wrapped: boolean;
  /** What is piped to it, if that is only names of files. */
  input?: Listing | undefined;
}

/** Returns if the call is accepted, and throws a Refusal if not. */
export type CallCheck = (call: Call) => void;

/** The same for one program's arguments. `run` judges a command that this program starts. */
export type ProgramCheck = (args: Arg[], call: Call, run: CallCheck) => void;

export interface Project {
  root: string;
  /** Where Claude Code was started. */
  start: string;
  /** The agent's working folder. */
  cwd: string;
}

/** Where a command runs. Its paths must stay below `root`. */
export interface Place {
  root: string;
  folder: string;
}
