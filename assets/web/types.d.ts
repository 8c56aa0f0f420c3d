// The server's messages as the page gets them: those of docs/protocol.md, in JSON.

export interface Point {
  x: number;
  y: number;
}
export interface Delta extends Point {
  color: number;
}
export interface Area {
  corner: Point;
  width: number;
  height: number;
}
export interface Swatch {
  rgb: number[];
  name: string;
}
export interface Refusal {
  code: number;
  message: string;
}
export interface Settings {
  title: string;
  cooldown_ms: number;
  bank: number;
}
export interface Online {
  players: number;
  watchers: number;
}
export interface Turns {
  banked: number;
  next_in_ms: number;
  bonus: number;
}
export interface Inspected {
  pixel: Delta;
  author: { name: string; age_ms: number } | null;
}
export interface Intent {
  name: string;
  at: Point;
}
export interface Activity {
  leaders: { name: string; standing: number }[];
}
export interface AdminProgress {
  doing: string;
  percent: number;
  holds_placing: boolean;
}

export interface Invitation {
  host: string;
  game_port: number;
  web_url: string | null;
  ssh_port: number | null;
}
export interface Attempt {
  name: string;
  answer: string;
  correct: boolean;
}
export interface Rank {
  name: string;
  score: number;
  place: number;
  blocked: boolean;
  present: boolean;
}

export interface Conditions {
  paused: boolean;
  finish_in_ms: number | null;
  banner: string;
  protected: Area[];
}

export interface Welcome {
  canvas: number[];
  palette: Swatch[];
  settings: Settings;
  online: Online;
  conditions: Conditions;
}

export interface QuizState {
  seats: number | null;
  phase:
    "Lobby" | "Starting" | "Open" | "Missed" | "Over" | { Answering?: string; Revealed?: string };
  round: number;
  left_ms: number;
  length_ms: number;
  number: number;
  total: number;
  question: string;
  choices: string[];
  attempts: Attempt[];
  ranking: Rank[];
  own: Rank | null;
}

/** Exactly one of these is there. */
export interface Message {
  Goodbye?: Refusal;
  Welcome?: Welcome;
  Settings?: Settings;
  Online?: Online;
  Joined?: { name: string; turns: Turns };
  AdmitCode?: string;
  AdminProgress?: AdminProgress | null;
  JoinRefused?: Refusal;
  Turns?: Turns;
  Answer?: { number: number; outcome: "Placed" | "Unchanged" | { Refused: Refusal } };
  Ping?: number;
  Inspected?: Inspected;
  Intents?: Intent[];
  Invitation?: Invitation;
  Activity?: Activity;
  Conditions?: Conditions;
  Quiz?: QuizState | null;
}
