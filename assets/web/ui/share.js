// Handing somebody a link to the chosen pixel.

/** @import { Session } from "../session/session.js" */
/** @import { Cursor } from "./cursor.js" */
import { coordinates } from "../session/text.js";
import { CopyField } from "./copy-field.js";
import { Dialog } from "./dialog.js";
import { byId } from "./dom.js";
import { linkOf } from "./invitation.js";

/**
 * @param {Session} session
 * @param {Cursor} cursor
 */
export function offerSharing(session, cursor) {
  const [dialog, field] = [new Dialog("share-dialog"), new CopyField("spot")];
  byId("share").onclick = () => {
    const { invitation } = session.subscriptions;
    const url = new URL((invitation && linkOf(invitation)) || location.href);
    url.hash = cursor.selected ? coordinates(cursor.selected) : "";
    // A phone has its own way to share only under HTTPS. It rejects when the player changes their mind.
    if (navigator.share) return navigator.share({ url: url.href }).catch(() => {});
    field.element.value = url.href;
    dialog.open();
    field.copy();
  };
}
