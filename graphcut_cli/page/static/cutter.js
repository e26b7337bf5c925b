// Getting the cut of the present marks: a draft, the exact one, and then its cut-out if that shows.

import { askWhile } from "./requests.js";

export class Cutter {
  cut = null; // the outlines and confidences, by the object's id
  cutout = null; // a blob
  problem = null;
  state = "working"; // or "draft", "exact" or "failed"
  #asked = null;

  constructor(onChange) {
    this.onChange = onChange;
  }

  clear() {
    Object.assign(this, { cut: null, cutout: null, problem: null, state: "working" });
    this.#asked = null;
  }

  async update(work) {
    const asked = { work, document: work.document, marks: work.marking.marks };
    this.#asked = asked;
    Object.assign(this, { cutout: null, state: "working" });
    for (const step of ["draft", "cut"]) {
      const reply = await this.#ask(asked, step);
      if (!reply) return;
      const state = reply.isExact ? "exact" : "draft";
      Object.assign(this, { cut: byObject(reply, asked.marks), problem: null, state });
      this.onChange();
      if (reply.isExact) return;
    }
  }

  async fetchCutout() {
    const asked = this.#asked;
    if (this.state !== "exact" || asked.hasCutout) return;
    asked.hasCutout = true;
    const cutout = await this.#ask(asked, "cutout");
    if (!cutout) return;
    this.cutout = cutout;
    this.onChange();
  }

  async #ask(asked, step) {
    try {
      return await askWhile(() => this.#asked === asked, asked.work.route(step), asked.document);
    } catch (error) {
      Object.assign(this, { cut: null, problem: error.message, state: "failed" });
      this.onChange();
      return null;
    }
  }
}

/** The cut numbers its parts afresh, while an object keeps its id and so its colour. */
function byObject(reply, marks) {
  const ids = new Map(reply.owners.map((part, at) => [part, marks[at].owner]));
  const idOf = (part) => ids.get(part) ?? part;
  const asPath = (rings) => rings.map((ring) => `M${ring.join(" ")}Z`).join("");
  const parts = Object.entries(reply.outlines);
  return {
    paths: new Map(parts.map(([part, rings]) => [idOf(Number(part)), asPath(rings)])),
    confidences: new Map(reply.confidences.map((confidence, at) => [idOf(at + 1), confidence])),
    least: reply.least,
    notes: reply.notes,
  };
}
