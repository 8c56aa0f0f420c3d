// `cargo test` writes this file from src/gateway/web/generated.rs.

export const PREAMBLE = [84,69,82,77,80,76,65,67,69,10,2,0];
export const CLEAR = 255;
export const DEFAULT_PORT = 7522;
export const RIGHT_SCORE = 5;
export const WRONG_SCORE = -1;
export const KNOWING_SCORE = 100;
export const SPEED_SCORE = 25;
export const NAME_COLUMNS = 24;
export const ANSWER_COLUMNS = 200;
export const TEMPLATE_PIXELS = 1048576;
export const SERVER_SILENCE_MS = 8000;
export const UNDO_WINDOW_MS = 5000;
export const OVERRULING_SHOWN_MS = 6000;
export const JOIN_RETRY_MS = 3000;
export const LINK_CODE_LIFE_MS = 300000;
export const PAST_REFRESH_MS = 2000;
export const PLAYBACK_MS = 20000;
export const FINALE_MS = 15000;
export const STORY_LAYERS = 6;
export const OWN_PIXEL = 2;
export const TEAM_PIXEL = 1;
export const ARMED_MS = 3000;
export const INTENT_MS = 20000;
export const INTENT_LIFE_MS = 10000;
