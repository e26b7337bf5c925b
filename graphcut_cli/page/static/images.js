// The list of images, and their order.

import { byId, html, reveal, showConfidence } from "./elements.js";
import { ask } from "./requests.js";

const POLL_MILLISECONDS = 1500;

export class Images {
  isByConfidence = sessionStorage.isByConfidence === "true"; // which outlasts a reload
  #current = 0;
  #ranks = []; // the confidences that set the order, which an edit must not shuffle
  #states = [];

  constructor({ names, doubtful }, { onChoice, onChange }) {
    Object.assign(this, { doubtful, onChange });
    this.order = names.map((_, place) => place);
    this.#states = names.map(() => ({}));
    this.rows = names.map((name, place) => {
      const cells = [{ className: "name", textContent: name }, { className: "confidence" }];
      const choose = () => onChoice(place);
      return html("button", { title: name, onclick: choose }, ...cells.map((each) => html("span", each)));
    });
    byId("images").append(...this.rows.map((row) => html("li", {}, row)));
    byId("album").hidden = byId("turning").hidden = names.length === 1;
  }

  get position() {
    return this.order.indexOf(this.#current);
  }

  /** The image so many steps on, if there is one. */
  beside(steps) {
    return this.order[this.position + steps];
  }

  choose(place) {
    this.rows[this.#current].ariaCurrent = false;
    this.rows[place].ariaCurrent = true;
    this.#current = place;
    reveal(this.rows[place].parentNode);
  }

  /** Any of `isMarked`, `hasFailed` (to save), `isBroken` and `confidence`. */
  note(place, changes) {
    this.#show(place, changes);
    this.#count();
  }

  switchOrder() {
    sessionStorage.isByConfidence = this.isByConfidence = !this.isByConfidence;
    this.#ranks = [];
    this.#sort();
  }

  async follow() {
    const { marked, broken, confidences, isRanking } = await ask("progress");
    this.#states.forEach(({ isMarked = null }, place) => {
      const rating = { isBroken: broken[place], confidence: confidences[place] };
      this.#show(place, { isMarked: isMarked ?? marked[place], ...rating });
    });
    this.isRanking = isRanking;
    this.#count();
    if (this.isByConfidence) this.#sort();
    this.onChange();
    if (isRanking) setTimeout(() => this.follow().catch(() => {}), POLL_MILLISECONDS);
  }

  #show(place, changes) {
    const { isMarked, hasFailed, isBroken, confidence } = Object.assign(this.#states[place], changes);
    this.rows[place].classList.toggle("marked", Boolean(isMarked));
    this.rows[place].classList.toggle("failed", Boolean(hasFailed || isBroken));
    showConfidence(this.rows[place].lastChild, isBroken ? null : confidence, this.doubtful);
  }

  #count() {
    const marked = this.#states.filter((state) => state.isMarked).length;
    byId("tally").textContent = `${marked} marked${this.isRanking ? ", rating…" : ""}`;
  }

  #sort() {
    const rankOf = ({ isBroken, confidence }) => (isBroken ? -1 : confidence);
    this.#ranks = this.#states.map((state, place) => this.#ranks[place] ?? rankOf(state));
    const rank = (place) => (this.isByConfidence ? (this.#ranks[place] ?? 2) : 0);
    const order = this.order.toSorted((one, other) => rank(one) - rank(other) || one - other);
    if (order.every((place, at) => place === this.order[at])) return;
    this.order = order;
    for (const place of order) byId("images").append(this.rows[place].parentNode);
  }
}
