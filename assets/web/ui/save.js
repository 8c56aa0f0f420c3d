// Saving the picture as a PNG, and the timelapse as a GIF.

/** @import { Board } from "../session/board.js" */
/** @import { Picture } from "../session/picture.js" */
/** @import { Session } from "../session/session.js" */
import { explain, t } from "../session/text.js";
import { bitmapOf, blankBitmap } from "./bitmap.js";
import { make } from "./dom.js";

/** A small canvas is enlarged by a whole number to about this, so that no viewer blurs it. */
const SHARED_SIDE = 2048;
const DOWNLOAD_LIFE_MS = 60_000;

/**
 * @param {Picture | null} canvas
 * @param {Session} session
 */
export function savePicture(canvas, { board, cx }) {
  if (!canvas) return;
  const scale = Math.ceil(SHARED_SIDE / Math.max(canvas.width, canvas.height));
  const brush = blankBitmap(canvas.width * scale, canvas.height * scale);
  brush.imageSmoothingEnabled = false;
  brush.drawImage(bitmapOf(canvas, board.palette), 0, 0, brush.canvas.width, brush.canvas.height);
  brush.canvas.toBlob((png) => {
    if (png) download(png, "png", board);
    else cx.toast(t("save.noMemory"));
  });
}

/**
 * @param {Session} session
 * @param {number} round
 */
export async function saveTimelapse({ past, board, cx }, round) {
  cx.toast(t("save.making"));
  const report = await past.ask({ Timelapse: { round } });
  if ("Document" in report)
    download(new Blob([report.Document], { type: "image/gif" }), "gif", board);
  cx.toast("Refused" in report ? explain(report.Refused) : "");
}

/**
 * @param {Blob} file
 * @param {string} extension
 * @param {Board} board
 */
function download(file, extension, { settings }) {
  const href = URL.createObjectURL(file);
  Object.assign(make("a"), {
    href,
    download: `${settings.title || "termplace"}.${extension}`,
  }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_LIFE_MS);
}
