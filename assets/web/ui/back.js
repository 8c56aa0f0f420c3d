// The browser's Back button, which closes what covers the canvas before it leaves the page.

const [BASE, COVERED] = ["base", "covered"];

export class BackButton {
  #isCovered = false;
  #hash = location.hash;

  /** @param {() => void} uncover */
  constructor(uncover) {
    addEventListener("popstate", ({ state }) => {
      if (state !== BASE) return;
      // The entry that was added for a cover stays after it is closed another way, and is passed over.
      if (!this.#isCovered) return history.back();
      history.replaceState(null, "", location.pathname + location.search + this.#hash);
      // Something else may still cover it, and then needs an entry of its own.
      this.#isCovered = false;
      uncover();
    });
  }

  /** @param {boolean} isCovered */
  update(isCovered) {
    if (isCovered && !this.#isCovered && history.state !== COVERED) {
      history.replaceState(BASE, "");
      history.pushState(COVERED, "");
    }
    [this.#isCovered, this.#hash] = [isCovered, location.hash];
  }
}
