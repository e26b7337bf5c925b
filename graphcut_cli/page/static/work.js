// The work on one image: its history, and saving each step of it.

import { Marking } from "./marking.js";
import { ask } from "./requests.js";

export class Work {
  failure = null; // why the last change is not saved
  #undone = [];
  #earlier = [];
  #tab = crypto.randomUUID();
  #step = null;
  #turn = 0;
  #savedTurn = 0;

  /** `opened` is the server's account of the image. It has a `problem` if the marks are unusable. */
  constructor(place, opened, found, usualName, onSaving) {
    Object.assign(this, { place, opened, onSaving });
    this.version = opened.version;
    this.command = opened.command;
    this.marking = Marking.of(opened.document?.shapes ?? [], opened.owners, found, usualName);
  }

  get document() {
    return { ...this.opened.document, shapes: this.marking.shapes };
  }

  get isSaved() {
    return this.#savedTurn === this.#turn;
  }

  get canUndo() {
    return this.#earlier.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  route(name) {
    return `images/${this.place}/${name}`;
  }

  // Each of these three returns whether the shapes have changed.

  /** Edits in a row that name the same `step` are undone together. */
  edit(marking, { step = null } = {}) {
    if (!this.#differs(marking)) return this.#become(marking);
    if (!step || step !== this.#step) this.#earlier.push(this.marking);
    this.#undone = [];
    return this.#become(marking, step);
  }

  undo() {
    this.#undone.push(this.marking);
    return this.#become(this.#earlier.pop());
  }

  redo() {
    this.#earlier.push(this.marking);
    return this.#become(this.#undone.pop());
  }

  /** At once, never queued, so that closing the tab loses nothing. The server keeps the order. */
  async save({ overrules = false } = {}) {
    const turn = ++this.#turn;
    const { width, height } = this.opened;
    const change = { shapes: this.marking.shapes, version: this.version, tab: this.#tab, turn };
    try {
      const body = { ...change, width, height, overrules };
      const { version, command } = await ask(this.route("marks"), body, { outlivesTab: true });
      if (turn > this.#savedTurn) Object.assign(this, { version, command });
      this.#savedTurn = Math.max(this.#savedTurn, turn);
      if (this.isSaved) this.failure = null;
    } catch (error) {
      if (turn === this.#turn) this.failure = error;
    }
    this.onSaving(this);
  }

  #differs(marking) {
    return JSON.stringify(marking.shapes) !== JSON.stringify(this.marking.shapes);
  }

  #become(marking, step = null) {
    const differs = this.#differs(marking);
    this.#step = step;
    this.marking = marking;
    if (differs) this.save();
    return differs;
  }
}
