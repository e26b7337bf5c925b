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

  constructor(viewport, { onShape, onErase }) {
    Object.assign(this, { viewport, onShape, onErase });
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
    this.#gesture = { kind, isOn, isInside, first: event, last: event, points: [this.#pointAt(event)] };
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
      // A stroke that leaves the image does not run on along its edge.
      if (!gesture.isInside) gesture.points = [];
      if (isInside || !gesture.isInside) gesture.points.push(this.#pointAt(event));
      gesture.isInside ||= isInside;
      gesture.last = event;
    }
    this.#draw(event);
  }

  #end(event) {
    const shape = this.#gesture && this.#shapeUpTo(event);
    this.cancel();
    if (shape) this.onShape(shape);
  }

  #draw(event) {
    const shape = this.#shapeUpTo(event);
    byId("drawing").replaceChildren(...(shape ? [figureOf(shape)] : []));
  }

  /** With any tool but a brush, a drag is a box and a click is a click. */
  #shapeUpTo(event) {
    const { kind, isOn, isInside, first, points } = this.#gesture;
    if (kind === "pan") return null;
    if (kind === "paint") {
      const width = Math.min(Math.ceil(byId("brush").value / this.viewport.zoom), WIDEST_STROKE);
      return isInside && stroke(points.length > 1 ? points : [points[0], points[0]], width, isOn);
    }
    if (!isOn || distance(event, first) < LEAST_DRAG) return isInside && click(points[0], isOn);
    const drawn = box(points[0], this.#pointAt(event));
    const [[left, top], [right, bottom]] = drawn.points;
    const isThin = Math.min(right - left, bottom - top) * this.viewport.zoom < LEAST_DRAG / 2;
    return isThin ? isInside && click(points[0], isOn) : drawn;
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
