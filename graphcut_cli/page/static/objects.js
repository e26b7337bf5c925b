// The list of an image's objects, with their class names.

import { byId, html, showConfidence } from "./elements.js";
import { isReserved } from "./shapes.js";

export class Objects {
  #rows = new Map(); // by id; they are kept, so that a name that is being typed is not lost
  #classes = new Set();

  constructor(doubtful, colorOf, { onChoice, onName, onDelete }) {
    Object.assign(this, { doubtful, colorOf, onChoice, onName, onDelete });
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
      const isCut = hasMarks || marking.found.includes(id);
      showConfidence(confidence, isCut ? confidences?.get(id) : null, this.doubtful);
      remove.disabled = !hasMarks && (isCut || ids.length === 1);
      if (hasMarks) this.#remember(name);
    });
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

  #row(id) {
    const input = html("input", { ariaLabel: "Class name", spellcheck: false, maxLength: 200 });
    input.setAttribute("list", "classes");
    input.onfocus = () => this.onChoice(id);
    input.oninput = () => {
      const problem = "This name means something else in labelme files. Choose another.";
      input.setCustomValidity(isReserved(input.value.trim()) ? problem : "");
      if (input.reportValidity()) this.onName(id, input.value.trim());
    };
    input.onblur = () => {
      input.setCustomValidity("");
      input.value = input.defaultValue;
    };
    input.onkeydown = (event) => {
      if (["Enter", "Escape"].includes(event.key) && !event.isComposing) input.blur();
    };
    const remove = html("button", { title: "Delete its marks", onclick: () => this.onDelete(id) }, "×");
    const [swatch, confidence] = ["swatch", "confidence"].map((className) => html("span", { className }));
    const row = html("li", {}, swatch, input, confidence, remove);
    row.onclick = (event) => event.target !== remove && this.onChoice(id);
    row.style.setProperty("--color", this.colorOf(id));
    return row;
  }
}
