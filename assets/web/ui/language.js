// The page's language: the one that the player has chosen, or else the browser's.

/** @import { Store } from "../session/types" */
import { currentLocale, LANGUAGES, setLanguage } from "../session/text.js";
import { translate } from "./dom.js";

const STORED_KEY = "termplace language";

/**
 * Puts the page into its language, and makes the switches work.
 * @param {Store} store
 */
export async function offerLanguages(store) {
  const switches = document.querySelectorAll("select");
  const apply = async (/** @type {readonly string[]} */ locales) => {
    // Without a connection a file may not load, and then the language stays as it is.
    await setLanguage(locales).catch(() => {});
    document.documentElement.lang = currentLocale();
    for (const select of switches) select.value = currentLocale().split("-")[0];
    translate();
  };
  for (const select of switches) {
    for (const [code, name] of Object.entries(LANGUAGES))
      select.add(Object.assign(new Option(name, code), { lang: code }));
    select.onchange = () => {
      store.set(STORED_KEY, select.value);
      apply([select.value]);
    };
  }
  await apply([String(store.get(STORED_KEY)), ...navigator.languages]);
}
