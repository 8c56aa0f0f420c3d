// The buttons of the page that explains the API.

import { byId } from "./ui/dom.js";

for (const button of document.querySelectorAll("button")) {
  // `navigator.clipboard` is there only under HTTPS, which a LAN seldom has.
  button.onclick = () => {
    getSelection()?.selectAllChildren(byId(button.dataset.copies ?? ""));
    button.textContent = document.execCommand("copy") ? "Copied" : "Copy what is selected";
  };
}

// A stranger's links need the invitation too.
for (const link of document.querySelectorAll("a")) link.search = location.search;
