// `cargo test` writes this file from src/gateway/web/generated.rs.

export type Activity = { online: Array<string>; recent: Array<[Delta, Author]>; leaders: Array<Leader>; invitations: Array<string> };
export type AdminCommand =
  | { Kick: string }
  | { Ban: { name: string; rollback: boolean } }
  | { Unban: string }
  | { Rollback: { name: string; since_ms: number | null } }
  | { Restore: { area: Area; to_ms: number } }
  | { Fill: { area: Area; color: number } }
  | { Protect: Area }
  | { Unprotect: Area }
  | "Pause"
  | "Resume"
  | { Cooldown: { ms: number } }
  | { Grow: { width: number; height: number } }
  | { Say: string }
  | { Doors: { closed: boolean } }
  | { Admit: string }
  | { FinishIn: { ms: number } }
  | { Template: Template | null }
  | { Rewind: { area: Area; ms: number } }
  | { Quiz: QuizConfig | null }
  | "Undo"
  | { RollbackArea: { name: string; since_ms: number | null; area: Area } }
  | { PlayersPerAddress: number }
  | { RewindFar: { area: Area; ms: number } }
  | { Rename: { name: string; new_name: string } }
  | { Merge: { from: string; into: string } }
  | { Moderator: { name: string; is_moderator: boolean } }
  | { Title: string }
  | { AddTeam: string }
  | { RemoveTeam: string }
  | { Assign: { name: string; team: string } }
  | { Shuffle: { seed: number } }
  | { TeamTemplate: { team: string; template: Template | null } }
  | "NewRound"
  | { Accept: string }
  | { UndoNumber: number }
  | "Unknown";
export type AdminProgress = { doing: string; percent: number; holds_placing: boolean };
export type AdminResult = { report: string; pixels: number; at_ms: number; number: number; can_undo: boolean };
export type Area = { corner: Point; width: number; height: number };
export type Attempt = { name: string; answer: string; correct: boolean; thinking_ms: number };
export type Author = { name: string; age_ms: number };
export type ClientMessage =
  | { Join: { name: string; token: Array<number> } }
  | { Follow: { resume: Resume | null } }
  | { Place: { sender: number; number: number; pixel: Delta } }
  | { Pong: number }
  | { Inspect: { x: number; y: number } }
  | { Undo: { sender: number; number: number } }
  | { Intend: Point | null }
  | { Look: Array<Area> }
  | "AskActivity"
  | "AskHeat"
  | { Unlock: Array<number> }
  | { Order: AdminCommand }
  | { AskRoster: number }
  | { Compete: boolean }
  | { Buzz: { round: number } }
  | { Guess: { round: number; text: string } }
  | "CancelAdmin"
  | { PickTeam: string }
  | { AskStandings: { round: number | null; page: number } }
  | { AskPeople: number }
  | "UsePieces"
  | "GotPiece"
  | { PlaceIn: { round: number; sender: number; number: number; pixel: Delta } }
  | "AskFile";
export type Conditions = { paused: boolean; finish_in_ms: number | null; doors_closed: boolean; banner: string; protected: Array<Area> };
export type Delta = { x: number; y: number; color: number };
export type HeatSample = { at: Point; age_s: number };
export type Intent = { name: string; at: Point };
export type Invitation = { host: string; game_port: number; web_url: string | null; ssh_port: number | null };
export type Leader = { name: string; placed: number; standing: number };
export type Online = { players: number; watchers: number };
export type Outcome =
  | "Placed"
  | "Unchanged"
  | { Refused: Refusal };
export type Person = { info: PlayerInfo; profile: Profile; admit_code: string | null };
export type Phase =
  | "Lobby"
  | "Starting"
  | "Open"
  | { Answering: string }
  | "Missed"
  | { Revealed: string }
  | "Over";
export type PlayerInfo = { name: string; online: boolean; banned: boolean; address: string | null; placed: number; seen_ms: number };
export type PlayerStanding = { name: string; team: string | null; score: Score };
export type Point = { x: number; y: number };
export type Profile = { team: string | null; is_moderator: boolean };
export type Question = { text: string; answers: Array<string>; choices: Array<string> };
export type QuizConfig = { questions: Array<Question>; rivals: Array<string>; secret: number };
export type QuizState = { seats: number | null; phase: Phase; round: number; left_ms: number; length_ms: number; number: number; total: number; question: string; choices: Array<string>; attempts: Array<Attempt>; ranking: Array<Rank>; own: Rank | null };
export type Rank = { name: string; score: number; place: number; blocked: boolean; present: boolean };
export type Refusal = { code: number; message: string };
export type Resume = { run: number; position: number };
export type Score = { standing: number; placed: number; quiz: number };
export type ServerMessage =
  | { Goodbye: Refusal }
  | { Welcome: Welcome }
  | { Settings: Settings }
  | { Online: Online }
  | { Joined: { name: string; turns: Turns } }
  | { JoinRefused: Refusal }
  | { Snapshot: Snapshot }
  | "Resumed"
  | { Pixel: Delta }
  | { Pixels: Array<Delta> }
  | { Turns: Turns }
  | { Answer: { number: number; outcome: Outcome } }
  | { Ping: number }
  | { Inspected: { pixel: Delta; author: Author | null } }
  | { InspectRefused: Refusal }
  | { Intents: Array<Intent> }
  | { Activity: Activity }
  | { Heat: Array<HeatSample> }
  | { Conditions: Conditions }
  | { Template: Template | null }
  | "Unlocked"
  | { Obeyed: AdminResult }
  | { OrderRefused: Refusal }
  | { Roster: Array<PlayerInfo> }
  | { Quiz: QuizState | null }
  | { AdmitCode: string }
  | { Invitation: Invitation }
  | { KnownCommands: number }
  | { AdminProgress: AdminProgress | null }
  | { Teams: Array<string> }
  | { Round: number }
  | { Profile: { name: string; profile: Profile } }
  | { TeamRefused: Refusal }
  | { TeamStandings: Array<TeamStanding> }
  | { Standings: StandingsPage }
  | { StandingsRefused: Refusal }
  | { People: Array<Person> }
  | "Renamed"
  | { Overruled: { name: string; answer: string } }
  | { Download: { bytes: number; is_template: boolean } }
  | { Piece: { bytes: Uint8Array<ArrayBuffer>; is_template: boolean } }
  | { File: string | null }
  | "Unaccepted";
export type Settings = { title: string; cooldown_ms: number; bank: number };
export type Snapshot = { position: number; width: number; height: number; depth: number; zlib: Uint8Array<ArrayBuffer> };
export type StandingsPage = { round: number; players: Array<PlayerStanding>; teams: Array<TeamStanding>; is_last: boolean };
export type Swatch = { rgb: Array<number>; name: string };
export type TeamStanding = { name: string; members: number; score: Score; template_percent: number | null };
export type Template = { corner: Point; picture: Snapshot };
export type Turns = { banked: number; next_in_ms: number; bonus: number };
export type Welcome = { canvas: Array<number>; run: number; width: number; height: number; palette: Array<Swatch>; settings: Settings; online: Online; position: number; conditions: Conditions };
