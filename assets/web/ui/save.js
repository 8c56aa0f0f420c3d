// Saving the canvas as a PNG.

/** @import { Board } from "../session/board.js" */
import { bitmapOf, blankBitmap } from "./bitmap.js";
import { make } from "./dom.js";

/** A small canvas is enlarged by a whole number to about this, so that no viewer blurs it. */
const SHARED_SIDE = 2048;
const DOWNLOAD_LIFE_MS = 60_000;

/** @param {Board} board */
export function savePicture({ canvas, palette, settings }) {
  if (!canvas) return;
  const scale = Math.ceil(SHARED_SIDE / Math.max(canvas.width, canvas.height));
  const brush = blankBitmap(canvas.width * scale, canvas.height * scale);
  brush.imageSmoothingEnabled = false;
  brush.drawImage(bitmapOf(canvas, palette), 0, 0, brush.canvas.width, brush.canvas.height);
  brush.canvas.toBlob((png) => {
    if (!png) return alert("This device has too little memory to save the picture.");
    const href = URL.createObjectURL(png);
    Object.assign(make("a"), { href, download: `${settings.title || "termplace"}.png` }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_LIFE_MS);
  });
}
