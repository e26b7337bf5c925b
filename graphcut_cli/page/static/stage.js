// Drawing the cut and the marks over the image.

import { byId, svg } from "./elements.js";
import { isOff, kindOf, pathOf, widthOf } from "./shapes.js";

const drawnMarks = new WeakMap();
let shown = { cut: undefined, cutout: null };

/** From the marks' coordinates to the image's. Some tools mark a photo before its EXIF turn. */
export function turnOf({ orientation = 1, width, height }) {
  if (orientation === 1) return new DOMMatrix();
  const [across, down] = [[6, 7], [7, 8]].map((flipped) => flipped.includes(orientation));
  return new DOMMatrix([0, down ? -1 : 1, across ? -1 : 1, 0, across * width, down * height]);
}

export function figureOf(shape) {
  const d = pathOf(shape);
  const lines = kindOf(shape) === "stroke" ? ["over", "under"] : ["under", "over", "sign"];
  const paths = ["grip", ...lines].map((name) => svg("path", { d, class: name }));
  const figure = svg("g", { class: `${kindOf(shape)} ${isOff(shape) ? "off" : "on"}` }, ...paths);
  figure.style.setProperty("--width", widthOf(shape));
  return figure;
}

export function markAt(event) {
  return drawnMarks.get(event.target.closest("#marks > g"));
}

export function drawMarks({ marks, active }) {
  const figures = marks.map((mark) => {
    const figure = figureOf(mark.shape);
    figure.classList.toggle("active", mark.owner === active || mark.owner === null);
    drawnMarks.set(figure, mark);
    return figure;
  });
  byId("marks").replaceChildren(...figures);
}

export function drawCut({ cut, cutout, state }, colorOf) {
  byId("stage").dataset.state = state;
  if (cut !== shown.cut) drawOutlines(cut?.paths ?? new Map(), colorOf);
  if (cutout !== shown.cutout) drawCutout(cutout);
  shown = { cut, cutout };
}

function drawOutlines(paths, colorOf) {
  const parts = [...paths].map(([id, d]) => {
    const part = svg("path", { d });
    part.style.setProperty("--color", colorOf(id));
    return part;
  });
  byId("outlines").replaceChildren(...parts);
  const kept = [...paths.values()].join("") || "M0 0";
  byId("picture").style.setProperty("--kept", `path(evenodd, "${kept}")`);
}

function drawCutout(blob) {
  const image = byId("cutout");
  URL.revokeObjectURL(image.src);
  image.hidden = true;
  image.onload = blob && (() => (image.hidden = false));
  if (blob) image.src = URL.createObjectURL(blob);
}
