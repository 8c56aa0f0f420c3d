import type { ClientMessage, ServerMessage } from "../generated/messages";
import type english from "../text/en.js";

/** Words to show. In a list, every second part is somebody's text, which may run right to left. */
export type Phrase = string | Phrase[];

export type TextKey = keyof typeof english;
/** All that one language says. */
export type Texts = Record<
  TextKey,
  string | ({ other: string } & Partial<Record<Intl.LDMLPluralRule, string>>)
>;

/** Values that outlast a reload. Whatever is read may be missing, or from another release. */
export interface Store {
  get(key: string): any;
  /** Returns whether the browser has kept it. */
  set(key: string, value: unknown): boolean;
}

/** All that the session uses of the browser. */
export interface Platform {
  /** Milliseconds on a clock that nobody can set. */
  now(): number;
  send(message: ClientMessage): void;
  /** Shared by all tabs, and kept for good. */
  browserStore: Store;
  tabStore: Store;
}

/** What each part of the session borrows. */
export interface Context extends Platform {
  toast(text: Phrase): void;
}

export interface Messages {
  ClientMessage: ClientMessage;
  ServerMessage: ServerMessage;
}

/** How a value lies in a message's bytes. */
export type Format =
  | "bool"
  | "byte"
  | "unsigned"
  | "signed"
  | "string"
  | "bytes"
  | { type: string }
  | { option: Format }
  | { list: Format }
  | { tuple: Format[] }
  | { fields: [string, Format][] }
  | { variants: [string, Format | null][] };
