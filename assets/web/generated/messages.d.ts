// `cargo test` writes this file from src/gateway/web/generated.rs.

export type Activity = { online: Array<string>; recent: Array<Recent>; leaders: Array<Leader>; teams: Array<TeamStanding>; scoring: Scoring };
export type AdminCommand =
  | { Kick: string }
  | { Ban: { name: string; rollback: boolean } }
  | { Unban: string }
  | { Rollback: { name: string; since: WallTime | null; area: Area | null } }
  | { Restore: { area: Area; to: WallTime } }
  | { Rewind: { area: Area; by_ms: number } }
  | { Fill: { area: Area; color: ColorIndex } }
  | { Protect: Area }
  | { Unprotect: Area }
  | "Pause"
  | "Resume"
  | { Cooldown: number }
  | { Grow: Size }
  | { Say: string }
  | { Doors: { closed: boolean } }
  | { Admit: string }
  | { FinishIn: number }
  | { Template: Template | null }
  | { Quiz: QuizConfig | null }
  | { Undo: number | null }
  | { PlayersPerAddress: number }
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
  | { Accept: { name: string; question: number | null } }
  | { Revoke: { name: string; device: DeviceId } }
  | { Confirm: Array<Array<string>> }
  | { Invitation: InviteKey }
  | { Scoring: Scoring }
  | { TeamColor: { team: string; color: ColorIndex } }
  | { Agenda: Agenda }
  | { QuizStep: QuizStep }
  | "Deal";
export type AdminProgress = { doing: string; percent: number; holds_placing: boolean };
export type AdminResult = { number: number; can_undo: boolean; report: string; pixels: number; at: WallTime };
export type Agenda = { length_ms: number; quiz: PlannedQuiz | null; applied: Array<number> };
export type Area = { corner: Position; width: number; height: number };
export type Arrival =
  | "New"
  | "Ask"
  | "Claim"
  | { Link: string };
export type Attempt = { name: string; answer: string | null; correct: boolean; thinking_ms: number };
export type Authorship = { name: string; age_ms: number };
export type Board = { id: CanvasId; size: Size; palette: Array<Swatch>; settings: Settings; conditions: Conditions; teams: Array<string>; team_colors: Array<[string, ColorIndex]>; round: number };
export type BuzzRound = number;
export type CanvasId = Array<number>;
export type Cause =
  | "Finished"
  | "Paused"
  | "OtherRound"
  | { Protected: { x: number; y: number } }
  | "Banned"
  | "Kicked"
  | "Stopping"
  | "TooSlow"
  | "NotStored"
  | "GameFull"
  | "NameEmpty"
  | "NameTooLong"
  | { NameGone: { name: string } }
  | { NameKnown: { name: string } }
  | { NameTaken: { name: string } }
  | "NameSetByHost"
  | { RenameWait: { left_ms: number } }
  | { Waiting: { code: string } }
  | { Claimed: { name: string; code: string } }
  | "WrongCode"
  | "TooManyCodes"
  | "RevokedByHost"
  | "RevokedByPlayer"
  | "ConfirmationUndone"
  | "Uninvited"
  | "WrongInvitation"
  | "UndoTooLate"
  | "UndoCovered"
  | "UndoTooOften"
  | { TeamSetByHost: { team: string } }
  | { TeamFixed: { team: string } }
  | "TooManyDevices"
  | "TooLarge"
  | "HistoryUnreadable";
export type Claim = { doubt: string | null; is_for_host: boolean; plays_as: string | null };
export type ClientMessage =
  | { Join: { name: string; token: Token; arrival: Arrival } }
  | { Follow: { resume: Resume | null } }
  | { Request: { id: RequestId; round: number | null; request: Request } }
  | { Pong: number }
  | { Ask: { id: number; query: Query } }
  | { Intend: Position | null }
  | { Look: Array<Area> }
  | { Compete: boolean }
  | { Move: Move }
  | { Unlock: Token }
  | { Command: { number: number; command: AdminCommand } }
  | "CancelCommand"
  | "UsePieces"
  | "GotPiece"
  | { Knock: { keys: Array<string>; tokens: Array<Token> } }
  | { Holds: { tag: number; bytes: number; is_template: boolean } };
export type ColorIndex = number;
export type Conditions = { paused: boolean; ending: Ending; doors_closed: boolean; banner: string; protected: Array<Area> };
export type DeviceId = number;
export type DeviceInfo = { id: DeviceId; kind: DeviceKind; last_seen: WallTime; away_ms: number; is_online: boolean; is_trusted: boolean; is_this: boolean };
export type DeviceKind =
  | "Terminal"
  | "SshKey"
  | "SshVisit"
  | "Browser"
  | "Bot"
  | "Unknown";
export type Edit =
  | { AddBot: Token }
  | { Revoke: DeviceId }
  | { Rename: string };
export type Ending =
  | "None"
  | { At: number }
  | "Over"
  | { Held: number };
export type EntryKind =
  | "News"
  | "Trouble"
  | { Command: LoggedCommand };
export type Frame = { mark: Mark; steps: number; rounds: number; row: number; latest: Layer | null; began: WallTime; change: FrameChange };
export type FrameChange =
  | { Pixels: Array<Pixel> }
  | { Whole: Snapshot };
export type GivenAnswer = { question: number; player: PlayerId; text: string; thinking_ms: number; verdict: Verdict; points: number };
export type HeatSample = { position: Position; age_ms: number };
export type Intent = { name: string; position: Position };
export type Invitation = { host: string; game_port: number; web_url: string | null; ssh_port: number | null; privacy: Privacy; key: InviteKey };
export type InviteKey = Array<number>;
export type JoinAnswer =
  | { Joined: { name: string; profile: Profile; is_trusted: boolean } }
  | { Refused: { why: Refusal; admit_code: string | null } };
export type Layer = { at: WallTime; author: string | null; pixel: Pixel };
export type Leader = { name: string; placed: number; standing: number };
export type LogEntry = { at: WallTime; text: string; kind: EntryKind };
export type LoggedCommand = { number: number; spelling: string; moderator: string | null; can_undo: boolean; is_undone: boolean };
export type Mark = { step: number; checksum: number };
export type Miss = { question: number; right_answer: string; answer: string; name: string; count: number };
export type Move =
  | { Buzz: BuzzRound }
  | { Guess: [BuzzRound, string] };
export type Online = { players: number; watchers: number };
export type Outcome =
  | "Applied"
  | "Unchanged"
  | { Refused: Refusal }
  | { CommandDone: AdminResult };
export type Overruling = { name: string; answer: string; question: number; others: number };
export type OwnAnswer = { text: string; points: number };
export type OwnPixels = { place: number | null; players: number; score: Score; team: string | null; owners: Snapshot };
export type Pace = { cooldown_ms: number; bank: number };
export type Page = { report: Report; next: Query | null };
export type PastQuery =
  | { Frame: { timeline: TimelineId; step: number; shown: Mark } }
  | { Story: { timeline: TimelineId; row: number; position: Position } }
  | { OwnPixels: { round: number } }
  | { Timelapse: { round: number } }
  | { Report: { round: number } }
  | { Quizzes: { round: number } };
export type Phase =
  | "Lobby"
  | "Starting"
  | "Open"
  | { Answering: string }
  | "Missed"
  | "Revealed"
  | "Over"
  | "Paused";
export type Pixel = { x: number; y: number; color: ColorIndex };
export type PlannedQuiz = { pack: string | null; columns: string | null; questions: number | null; is_in_order: boolean; options: QuizOptions };
export type PlayerId = number;
export type PlayerInfo = { name: string; online: boolean; is_idle: boolean; banned: boolean; address: string | null; placed: number; last_seen: WallTime; profile: Profile; admit_code: string | null; claim: Claim | null };
export type PlayerStanding = { name: string; team: string | null; score: Score };
export type Position = { x: number; y: number };
export type Preview =
  | { Rollback: { names: Array<string>; since: WallTime | null; area: Area | null } }
  | { Restore: { area: Area; to: WallTime } };
export type Privacy =
  | "Usual"
  | "Private"
  | "Public";
export type Profile = { team: string | null; is_moderator: boolean };
export type Query =
  | { Author: Position }
  | "Activity"
  | "Heat"
  | { Standings: { round: number | null; page: number } }
  | { People: { page: number } }
  | "File"
  | { Devices: string | null }
  | { LinkCode: string | null }
  | "Log"
  | { Preview: Preview }
  | { SetUp: { page: number } }
  | { Past: PastQuery }
  | "NextPart"
  | "Misses"
  | { Score: string };
export type Question = { text: string; answers: Array<string>; choices: Array<string>; explanation: string; seconds: number | null };
export type QuizConfig = { questions: Array<Question>; rivals: Array<string>; secret: number; options: QuizOptions };
export type QuizMode =
  | "Buzzer"
  | "Everyone";
export type QuizOptions = { mode: QuizMode; time_ms: number; is_manual: boolean; shows_wrong: boolean };
export type QuizRecord = { questions: Array<Question>; answers: Array<[string, GivenAnswer]> };
export type QuizState = { seats: number | null; mode: QuizMode; phase: Phase; round: BuzzRound; left_ms: number; length_ms: number; number: number; total: number; question: string; choices: Array<string>; labels: string; reveal: Reveal | null; players: number; answered: number; attempts: Array<Attempt>; ranking: Array<Rank>; own: Rank | null; own_answer: OwnAnswer | null };
export type QuizStep =
  | "Start"
  | "Next"
  | "Pause"
  | "Resume"
  | { Extend: number };
export type Rank = { name: string; score: number; place: number; blocked: boolean; present: boolean };
export type Reason =
  | "Other"
  | "Version"
  | "Protocol"
  | "Stopping"
  | "TooSlow"
  | "Full"
  | "BadName"
  | "NotJoined"
  | "Locked"
  | "OffCanvas"
  | "BadColor"
  | "Storage"
  | "Superseded"
  | "NoUndo"
  | "Paused"
  | "Protected"
  | "Banned"
  | "Waiting"
  | "Kicked"
  | "NotHost"
  | "BadCommand"
  | "Cancelled"
  | "OtherKey"
  | "Revoked"
  | "NameKnown"
  | "Claimed"
  | "WrongCode"
  | "Uninvited";
export type Recent = { name: string; pixel: Pixel; age_ms: number };
export type Refusal = { reason: Reason; message: string; cause: Cause | null };
export type Report =
  | { Refused: Refusal }
  | { Author: { pixel: Pixel; author: Authorship | null } }
  | { Activity: Activity }
  | { Heat: Array<HeatSample> }
  | { Standings: Standings }
  | { People: Array<PlayerInfo> }
  | { File: string | null }
  | { Devices: Array<DeviceInfo> }
  | { LinkCode: { player: string; code: string } }
  | { Log: { now: WallTime; entries: Array<LogEntry> } }
  | { Preview: { count: number; pixels: Array<Pixel> } }
  | { SetUp: SetUp }
  | { Frame: Frame }
  | { Story: Array<Layer> }
  | { OwnPixels: OwnPixels }
  | { Document: Uint8Array<ArrayBuffer> }
  | { Part: Uint8Array<ArrayBuffer> }
  | { Misses: Array<Miss> }
  | { Quizzes: Array<QuizRecord> }
  | { Score: { score: Score; place: number | null; players: number } };
export type Request =
  | { Place: Pixel }
  | "Undo"
  | { PickTeam: string }
  | { Edit: Edit };
export type RequestId = { sender: number; number: number };
export type Resume = { run: RunId; position: number };
export type Reveal = { answer: string; explanation: string; spread: Array<Tally> };
export type Rgb = Array<number>;
export type RunId = number;
export type Score = { standing: number; placed: number; quiz: number };
export type Scoring =
  | "Pixels"
  | "Template";
export type ServerMessage =
  | { Goodbye: Refusal }
  | { Welcome: Welcome }
  | { Ping: number }
  | { Snapshot: Snapshot }
  | "Resumed"
  | { Pixel: Pixel }
  | { Pixels: Array<Pixel> }
  | { Answer: { number: number; outcome: Outcome } }
  | { Reply: { id: number; result: Page } }
  | { Board: Board }
  | { Online: Online }
  | { Invitation: Invitation }
  | { Template: Template | null }
  | { Player: JoinAnswer }
  | { Turns: Turns }
  | { Intents: Array<Intent> }
  | { Quiz: QuizState | null }
  | { Overruling: Overruling | null }
  | { Host: { refusal: Refusal | null } }
  | { Progress: AdminProgress | null }
  | { Download: { bytes: number; is_template: boolean; tag: number; from: number } }
  | { Piece: { bytes: Uint8Array<ArrayBuffer>; is_template: boolean } }
  | { Gate: { canvas: CanvasId; run: RunId } };
export type SetUp = { scoring: Scoring; agenda: Agenda; templates: Array<[string | null, Template]> };
export type Settings = { title: string; cooldown_ms: number; bank: number };
export type Size = { width: number; height: number };
export type Snapshot = { position: number; size: Size; depth: number; zlib: Uint8Array<ArrayBuffer> };
export type Standings = { round: number; scoring: Scoring; players: Array<PlayerStanding>; teams: Array<TeamStanding> };
export type Swatch = { rgb: Rgb; name: string };
export type Tally = { answer: string; count: number; is_right: boolean };
export type TeamStanding = { name: string; place: number; members: number; score: Score; template_percent: number | null };
export type Template = { area: Area; zlib: Uint8Array<ArrayBuffer> };
export type TimelineId = { round: number; is_clean: boolean };
export type Token = Array<number>;
export type Turns = { banked: number; next_in_ms: number; bonus: number };
export type Verdict =
  | "Wrong"
  | "Right"
  | "Accepted";
export type WallTime = number;
export type Welcome = { run: RunId; position: number; online: Online; board: Board };
