// Lists of places, names and scores.

import { grouped } from "../session/text.js";
import { make } from "./dom.js";

/** A row's size, in ems. A long name is cut short rather than make all small. */
const [ROW_HEIGHT, LETTER_WIDTH, NUMBERS_WIDTH, WIDEST_ROW] = [1.4, 0.6, 5, 11.5];
const SMALLEST_FONT_PX = 14;

/**
 * Each row with its place, best first. Equal rows share a place.
 * @template Row
 * @param {Row[]} rows
 * @param {(row: Row) => number} scoreOf
 */
export function ranked(rows, scoreOf) {
  const scores = rows.map(scoreOf);
  return rows
    .map((row, index) => ({ row, score: scores[index] }))
    .sort((a, b) => b.score - a.score)
    .map((it) => ({ ...it, place: 1 + scores.filter((other) => other > it.score).length }));
}

/**
 * @param {{ place: number, name: string, score: number }} rank
 * @param {boolean} isOwn
 */
export function rankRow({ place, name, score }, isOwn) {
  const row = make(
    "li",
    make("small", String(place)),
    make("span", make("bdi", name)),
    make("strong", grouped(score)),
  );
  row.classList.toggle("first", place === 1 && score > 0);
  row.classList.toggle("own", isOwn);
  return row;
}

/**
 * Gives a list the number of columns in which its rows are largest. Rows that would be too small to
 * read are left to scroll.
 * @param {HTMLElement} list
 * @param {{ name: string, score?: number }[]} ranks
 */
export function fitRanking(list, ranks) {
  const longest = Math.max(4, ...ranks.map(({ name }) => name.length));
  const moreDigits = Math.max(0, grouped(ranks[0]?.score ?? 0).length - 2);
  const rowWidth = Math.min(WIDEST_ROW, NUMBERS_WIDTH + LETTER_WIDTH * longest);
  const widestPx = list.clientWidth / (rowWidth + LETTER_WIDTH * moreDigits);
  const largestPx = Math.max(20, 0.055 * Math.min(innerWidth, innerHeight));
  let best = { rows: 1, fontPx: 0 };
  for (let columns = 1; columns <= Math.max(1, widestPx / SMALLEST_FONT_PX); columns++) {
    const rows = Math.max(1, Math.ceil(ranks.length / columns));
    const fontPx = Math.min(largestPx, widestPx / columns, list.clientHeight / rows / ROW_HEIGHT);
    if (fontPx > best.fontPx) best = { rows, fontPx };
  }
  list.style.setProperty("--rows", String(best.rows));
  list.style.fontSize = `${Math.floor(Math.max(SMALLEST_FONT_PX, best.fontPx))}px`;
}
