// Buttons and keys. An action has `keys` and `run`, and may have `isEnabled` and `isChosen`.

import { byId } from "./elements.js";

export class Controls {
  #buttons = document.querySelectorAll("[data-action]");

  constructor(actions, afterAction) {
    Object.assign(this, { actions, afterAction });
    for (const button of this.#buttons) button.onclick = () => this.#run(actions[button.dataset.action]);
    // After a mouse click, Space must pan and not press that button again.
    addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
    addEventListener("keydown", (event) => this.#press(event));
    addEventListener("keyup", (event) => event.key === " " && setPanning(false));
    addEventListener("blur", () => setPanning(false));
  }

  show() {
    for (const button of this.#buttons) {
      const { isEnabled, isChosen } = this.actions[button.dataset.action];
      button.disabled = isEnabled?.() === false;
      if (isChosen) button.ariaPressed = isChosen();
    }
  }

  #press(event) {
    if (event.target.matches("#objects input")) return;
    if (event.key === " " && !event.target.matches("button")) {
      event.preventDefault();
      return setPanning(true);
    }
    if (event.target.matches("input") && event.key.startsWith("Arrow")) return;
    const action = Object.values(this.actions).find((each) => each.keys?.includes(nameOf(event)));
    if (!action) return;
    event.preventDefault();
    this.#run(action);
  }

  #run(action) {
    if (action.isEnabled?.() === false) return;
    action.run();
    this.afterAction();
  }
}

function setPanning(isPanning) {
  byId("stage").classList.toggle("panning", isPanning);
}

/** As in "ctrl+shift+z". Shift does not count for a sign or a digit, which some keyboards need it for. */
function nameOf({ key, altKey, ctrlKey, metaKey, shiftKey }) {
  if (altKey) return "[]".includes(key) ? key : null; // many keyboards have these on AltGr or Option
  const control = ctrlKey || metaKey ? "ctrl+" : "";
  return control + (shiftKey && /^[a-z]/i.test(key) ? "shift+" : "") + key.toLowerCase();
}
