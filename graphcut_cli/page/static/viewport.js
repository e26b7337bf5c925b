// Zooming and panning.

import { byId } from "./elements.js";

const MARGIN = 16;
const MOST_ZOOM = 32;
const MOST_FITTED = 8;

export class Viewport {
  zoom = 1;
  #left = 0;
  #top = 0;
  #size = [1, 1];
  #isFitted = true;
  #stage = byId("stage");

  constructor() {
    new ResizeObserver(() => this.#isFitted && this.fit()).observe(this.#stage);
    this.#stage.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  show(width, height) {
    this.#size = [width, height];
    Object.assign(byId("sheet").style, { width: `${width}px`, height: `${height}px` });
    this.fit();
  }

  fit() {
    const [x, y] = this.#middle();
    this.zoom = this.#fittedZoom();
    this.#place(x - (this.zoom * this.#size[0]) / 2, y - (this.zoom * this.#size[1]) / 2);
    this.#isFitted = true;
  }

  zoomBy(factor, [x, y] = this.#middle()) {
    const zoom = Math.min(Math.max(this.zoom * factor, this.#fittedZoom() / 2), MOST_ZOOM);
    const change = zoom / this.zoom;
    this.zoom = zoom;
    this.#place(x - (x - this.#left) * change, y - (y - this.#top) * change);
  }

  panBy(across, down) {
    this.#place(this.#left + across, this.#top + down);
  }

  onStage(event) {
    const { left, top } = this.#stage.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** The nearest place in the image, and whether the pointer is there. */
  inImage(event) {
    const [x, y] = this.onStage(event);
    const place = [(x - this.#left) / this.zoom, (y - this.#top) / this.zoom];
    const point = place.map((each, axis) => Math.min(Math.max(each, 0), this.#size[axis] - 0.1));
    return { point, isInside: point.every((each, axis) => Math.abs(each - place[axis]) <= 0.1) };
  }

  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    const isPinch = event.ctrlKey && Math.abs(pixels) < 50;
    this.zoomBy(Math.exp(-pixels / (isPinch ? 100 : 500)), this.onStage(event));
  }

  #middle() {
    return [this.#stage.clientWidth / 2, this.#stage.clientHeight / 2];
  }

  #fittedZoom() {
    const room = this.#middle().map((half) => 2 * Math.max(half - MARGIN, 1));
    return Math.min(room[0] / this.#size[0], room[1] / this.#size[1], MOST_FITTED);
  }

  /** Some of the image always stays in view. */
  #place(left, top) {
    [this.#left, this.#top] = [left, top].map((start, axis) => {
      const last = 2 * this.#middle()[axis] - 4 * MARGIN;
      return Math.min(Math.max(start, 4 * MARGIN - this.zoom * this.#size[axis]), last);
    });
    this.#isFitted = false;
    const matrix = `matrix(${[this.zoom, 0, 0, this.zoom, this.#left, this.#top]})`;
    byId("sheet").style.transform = matrix;
    byId("sheet").style.setProperty("--zoom", this.zoom);
    byId("placed").setAttribute("transform", matrix);
    byId("zoom").textContent = `${Math.round(100 * this.zoom)}%`;
    this.#stage.classList.toggle("close", this.zoom >= 4);
  }
}
