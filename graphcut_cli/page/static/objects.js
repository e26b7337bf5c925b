// The list of an image's objects, with their class names.

import { byId, html, reveal, showConfidence } from "./elements.js";
import { isReserved } from "./shapes.js";

export class Objects {
  #rows = new Map(); // by id; they are kept, so that a name that is being typed is not lost
  #classes = new Set();
  #chosen = null; // its row

  constructor(doubtful, colorOf, { onChoice, onName, onNamed, onDelete }) {
    Object.assign(this, { doubtful, colorOf, onChoice, onName, onNamed, onDelete });
  }

  show(marking, confidences) {
    const ids = marking?.objects.map((object) => object.id) ?? [];
    if (String(ids) !== String([...this.#rows.keys()])) {
      this.#rows = new Map(ids.map((id) => [id, this.#row(id)]));
      byId("objects").replaceChildren(...this.#rows.values());
    }
    marking?.objects.forEach(({ id, name }, at) => {
      const row = this.#rows.get(id);
      const [swatch, input, confidence, remove] = row.children;
      const hasMarks = marking.marksOf(id).length > 0;
      row.ariaCurrent = id === marking.active;
      swatch.textContent = at + 1;
      input.defaultValue = name;
      if (document.activeElement !== input) input.value = name;
      const isCut = marking.isCut(id);
      showConfidence(confidence, isCut ? confidences?.get(id) : null, this.doubtful);
      remove.disabled = !hasMarks && (isCut || ids.length === 1);
      if (hasMarks) this.#remember(name);
    });
    const chosen = this.#rows.get(marking?.active);
    if (chosen && chosen !== this.#chosen) reveal(chosen);
    this.#chosen = chosen;
  }

  get isNaming() {
    return document.activeElement.matches("#objects input");
  }

  startNaming(id) {
    const input = this.#rows.get(id).querySelector("input");
    input.focus();
    input.select();
  }

  #remember(name) {
    if (!this.#classes.has(name)) byId("classes").append(html("option", { value: name }));
    this.#classes.add(name);
  }

  /** Each letter is saved, and the whole name is one step to undo. */
  #nameField(id) {
    const input = html("input", { ariaLabel: "Class name", spellcheck: false, maxLength: 200 });
    input.setAttribute("list", "classes");
    let before, step;
    const name = (text) => this.onName(id, text, step);
    input.onfocus = () => {
      [before, step] = [input.value, Symbol()];
      this.onChoice(id);
    };
    input.oninput = () => {
      const problem = "This name means something else in labelme files. Choose another.";
      input.setCustomValidity(isReserved(input.value.trim()) ? problem : "");
      name(input.reportValidity() ? input.value.trim() : before);
    };
    input.onblur = () => {
      input.setCustomValidity("");
      input.value = input.defaultValue;
      queueMicrotask(this.onNamed); // a row also loses the focus while the list is redrawn
    };
    input.onkeydown = (event) => {
      if (event.isComposing) return;
      if (event.key === "Escape" && input.defaultValue !== before) name(before);
      if (["Enter", "Escape"].includes(event.key)) input.blur();
    };
    return input;
  }

  #row(id) {
    const remove = html("button", { title: "Delete its marks", onclick: () => this.onDelete(id) }, "×");
    const [swatch, confidence] = ["swatch", "confidence"].map((className) => html("span", { className }));
    const row = html("li", {}, swatch, this.#nameField(id), confidence, remove);
    row.onclick = (event) => event.target !== remove && this.onChoice(id);
    row.style.setProperty("--color", this.colorOf(id));
    return row;
  }
}
