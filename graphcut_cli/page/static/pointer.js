// Turning the pointer's clicks and drags into shapes.

import { byId } from "./elements.js";
import { box, click, stroke } from "./shapes.js";
import { figureOf, markAt } from "./stage.js";

const LEAST_DRAG = 6; // on screen; a hand moves a little in any click
const LEAST_STEP = 3;
const WIDEST_STROKE = 2000;
const MIDDLE = 1;
const RIGHT = 2;

export class Pointer {
  turn = new DOMMatrix();
  #stage = byId("stage");
  #gesture = null;

  constructor(viewport, { onShapes, onErase }) {
    Object.assign(this, { viewport, onShapes, onErase });
    this.#stage.onpointerdown = (event) => this.#begin(event);
    this.#stage.onpointermove = (event) => this.#move(event);
    this.#stage.onpointerup = (event) => this.#end(event);
    this.#stage.onpointercancel = () => this.cancel();
    this.#stage.oncontextmenu = (event) => event.preventDefault();
  }

  get tool() {
    return this.#stage.dataset.tool;
  }

  cancel() {
    this.#gesture = null;
    byId("drawing").replaceChildren();
  }

  #begin(event) {
    document.activeElement.blur(); // which takes a class name that is being typed
    const isPan = event.button === MIDDLE || this.#stage.classList.contains("panning");
    if (!isPan && (this.#stage.classList.contains("locked") || event.button > RIGHT)) return;
    const mark = !isPan && this.tool === "erase" && markAt(event);
    if (mark) return this.onErase(mark);
    const isFlipped = event.altKey || event.button === RIGHT;
    const isOn = ["off", "paintOff"].includes(this.tool) === isFlipped;
    const kind = isPan || this.tool === "erase" ? "pan" : this.tool.startsWith("paint") ? "paint" : "point";
    const { isInside } = this.viewport.inImage(event);
    const start = this.#pointAt(event);
    const runs = isInside ? [[start]] : []; // a stroke's points, for each stay in the image
    this.#gesture = { kind, isOn, isInside, start, runs, first: event, last: event };
    this.#stage.setPointerCapture(event.pointerId);
    this.#draw(event);
  }

  #move(event) {
    const [x, y] = this.viewport.onStage(event);
    byId("tip").setAttribute("transform", `translate(${x} ${y})`);
    const gesture = this.#gesture;
    if (!gesture) return;
    if (gesture.kind === "pan") {
      this.viewport.panBy(event.clientX - gesture.last.clientX, event.clientY - gesture.last.clientY);
      gesture.last = event;
    } else if (gesture.kind === "paint" && distance(event, gesture.last) >= LEAST_STEP) {
      const { isInside } = this.viewport.inImage(event);
      if (isInside && !gesture.isInside) gesture.runs.push([this.#pointAt(gesture.last)]);
      if (isInside || gesture.isInside) gesture.runs.at(-1).push(this.#pointAt(event));
      Object.assign(gesture, { isInside, last: event });
    }
    this.#draw(event);
  }

  #end(event) {
    const shapes = this.#gesture ? this.#shapesUpTo(event) : [];
    this.cancel();
    if (shapes.length) this.onShapes(shapes);
  }

  #draw(event) {
    byId("drawing").replaceChildren(...this.#shapesUpTo(event).map(figureOf));
  }

  /** With any tool but a brush, a drag is a box and a click is a click. */
  #shapesUpTo(event) {
    const { kind, isOn, isInside, first, start, runs } = this.#gesture;
    if (kind === "pan") return [];
    if (kind === "paint") {
      const width = Math.min(Math.ceil(byId("brush").value / this.viewport.zoom), WIDEST_STROKE);
      return runs.map((run) => stroke(run.length > 1 ? run : [run[0], run[0]], width, isOn));
    }
    const clicks = isInside ? [click(start, isOn)] : [];
    if (!isOn || distance(event, first) < LEAST_DRAG) return clicks;
    const drawn = box(start, this.#pointAt(event));
    const [[left, top], [right, bottom]] = drawn.points;
    const isThin = Math.min(right - left, bottom - top) * this.viewport.zoom < LEAST_DRAG / 2;
    return isThin ? clicks : [drawn];
  }

  #pointAt(event) {
    const { point } = this.viewport.inImage(event);
    const { x, y } = this.turn.inverse().transformPoint(new DOMPoint(...point));
    return [x, y].map((each) => Math.floor(10 * each) / 10);
  }
}

function distance(one, other) {
  return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
}
