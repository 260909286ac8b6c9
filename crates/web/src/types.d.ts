/** A scenario's TOML and the files that it names. */
export interface Bundle {
  name: string;
  text: string;
  files: Map<string, Uint8Array<ArrayBuffer>>;
}

/** What the viewer asks of the page. Rust's `driftwing::viewer::browser::Page` describes each call. */
export interface Page {
  setTitle(title: string): void;
  fail(message: string): void;
  tell(message: string): void;
  setAgents(running: number, all: number): void;
  opened(name: string, isBuiltIn: boolean): void;
  keep(bundle: Bundle): void;
  share(bundle: Bundle): void;
  download(name: string, bytes: Uint8Array<ArrayBuffer>): void;
  downloadCanvas(name: string): void;
  setTyping(isTyping: boolean): void;
  copy(text: string): void;
}
