// The image that is being marked, and what follows from each change to it.

import { actionsOf } from "./actions.js";
import { Controls } from "./controls.js";
import { Cutter } from "./cutter.js";
import { byId, download } from "./elements.js";
import { Images } from "./images.js";
import { showMessages } from "./messages.js";
import { Objects } from "./objects.js";
import { Pointer } from "./pointer.js";
import { ask, askWhile } from "./requests.js";
import { UNNAMED } from "./shapes.js";
import { drawCut, drawMarks, turnOf } from "./stage.js";
import { Viewport } from "./viewport.js";
import { Work } from "./work.js";

export class Desk {
  place = 0;
  work = null;
  works = new Map(); // by place, so that undoing still works after a look at another image
  problem = null; // with this image or its marks file
  #opening = null;
  #foreseen = null;
  #usualName = UNNAMED;

  constructor(overview) {
    const show = () => this.show();
    this.overview = overview;
    this.colorOf = (id) => overview.colors[(id - 1) % overview.colors.length];
    this.viewport = new Viewport();
    this.cutter = new Cutter(() => this.#onCut());
    this.images = new Images(overview, { onChoice: (place) => this.open(place), onChange: show });
    this.pointer = new Pointer(this.viewport, {
      onShapes: (shapes) => this.edit((marking) => shapes.reduce((sum, each) => sum.adding(each), marking)),
      onErase: (mark) => this.edit((marking) => marking.without(mark)),
    });
    this.objects = new Objects(overview.doubtful, this.colorOf, {
      onChoice: (id) => this.edit((marking) => marking.choosing(id)),
      onName: (id, name, step) => this.edit((marking) => marking.renamed(id, name), { step }),
      onNamed: show,
      onDelete: (id) => this.edit((marking) => marking.withoutObject(id)),
    });
    this.controls = new Controls(actionsOf(this), show);
    byId("brush").oninput = show;
  }

  get name() {
    return this.overview.names[this.place];
  }

  get isEditable() {
    return Boolean(this.work) && !this.work.opened.problem;
  }

  async open(place, { isAfresh = false } = {}) {
    const opening = (this.#opening = Symbol());
    if (this.work?.marking.marks.length) this.#usualName = this.work.marking.activeName;
    if (isAfresh) this.works.delete(place);
    Object.assign(this, { place, work: null, problem: null });
    history.replaceState(null, "", `#${place + 1}`);
    this.images.choose(place);
    this.pointer.cancel();
    this.cutter.clear();
    this.show();
    try {
      byId("picture").src = `images/${place}/picture`;
      const isShown = byId("picture").decode().then(() => true, () => false);
      const work = await this.#workAt(place);
      if (!(await isShown)) throw new Error("the browser cannot show this image.");
      if (opening === this.#opening) this.#begin(work);
    } catch (error) {
      if (opening === this.#opening) this.problem = new Error(`${this.name}: ${error.message}`);
    }
    this.show();
  }

  /** Show what another tab or program has saved, which is what the command would read. */
  async catchUp() {
    const { work } = this;
    if (!this.isEditable || !work.isSaved) return;
    const known = work.version;
    const { version } = await ask(work.route("marks"));
    const isUntouched = work === this.work && work.isSaved && work.version === known;
    if (isUntouched && version !== known) await this.open(work.place);
  }

  edit(change, options) {
    if (this.isEditable) this.changed(this.work.edit(change(this.work.marking), options));
  }

  changed(haveShapesChanged) {
    if (haveShapesChanged) this.cutter.update(this.work);
    this.show();
  }

  async download(kind) {
    const { work, name } = this;
    try {
      download(await askWhile(() => true, work.route(kind), work.document), `${name}_${kind}.png`);
    } catch (error) {
      this.problem = error;
      this.show();
    }
  }

  show() {
    const { work, images, cutter } = this;
    const stage = byId("stage");
    byId("name").textContent = this.name;
    document.title = `${this.name} · graphcut mark`;
    byId("position").textContent = `${images.position + 1} of ${images.order.length}`;
    byId("tip").setAttribute("r", byId("brush").value / 2);
    stage.classList.toggle("empty", !work);
    stage.classList.toggle("locked", !this.isEditable);
    drawMarks(work?.marking ?? { marks: [] });
    drawCut(cutter, this.colorOf);
    if (stage.dataset.view !== "photo") cutter.fetchCutout();
    this.objects.show(this.isEditable ? work.marking : null, cutter.cut?.confidences);
    showMessages(this);
    this.controls.show();
  }

  /** Unsaved work is never dropped. Saved work is, if the file has changed since. */
  async #workAt(place) {
    const known = this.works.get(place);
    if (known && !known.isSaved) return known;
    const opened = await ask(`images/${place}/marks`);
    if (known && !opened.problem && known.version === opened.version) return known;
    return new Work(place, opened, this.overview.found, this.#usualName, (work) => this.#onSaving(work));
  }

  #begin(work) {
    const { width, height, problem } = work.opened;
    this.work = work;
    this.works.set(work.place, work);
    this.viewport.show(width, height);
    this.pointer.turn = turnOf(work.opened);
    byId("turned").setAttribute("transform", this.pointer.turn);
    if (problem) {
      this.problem = new Error(`${problem} The file is left as it is.`);
      return;
    }
    this.#noteMarks(work);
    this.cutter.update(work);
  }

  #onSaving(work) {
    this.#noteMarks(work);
    this.show();
  }

  #noteMarks({ place, marking, failure }) {
    this.images.note(place, { isMarked: marking.marks.length > 0, hasFailed: Boolean(failure) });
  }

  #onCut() {
    if (this.cutter.state === "exact") {
      this.images.note(this.place, { confidence: this.cutter.cut.least, isBroken: false });
      this.#lookAhead().catch(() => {}); // what is wrong is told when the image is cut
    }
    this.show();
  }

  /** Prepare this image for its first click, and then the next. */
  async #lookAhead() {
    const { work } = this;
    if (this.#foreseen === this.#opening) return;
    this.#foreseen = this.#opening;
    await ask(work.route("prepare"), {});
    byId("stage").dataset.prepared = work.place;
    const next = this.images.beside(1);
    if (work === this.work && next !== undefined) await ask(`images/${next}/foresee`, {});
  }
}
