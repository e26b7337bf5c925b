// What the page says: whether all is saved, what went wrong, and what to do next.

import { byId, download, html } from "./elements.js";
import { CONFLICT } from "./requests.js";
import { isOff } from "./shapes.js";

const HINTS = {
  box: "Drag a box around an object, or click on it.",
  on: "Click on the object, or on what is missing from it.",
  off: "Click on what does not belong to the object.",
  paintOn: "Paint over the object, or over what is missing from it.",
  paintOff: "Paint over what does not belong to the object.",
  erase: "Click a mark to delete it.",
};
const MENDING = "Click on what is missing, or right-click on what is extra.";
let shownAlert;

export function showMessages(desk) {
  showSaving(desk);
  showHint(desk);
  const { cause, text, choices = {} } = alertOf(desk) ?? {};
  if (cause === shownAlert) return; // its buttons may be in the middle of a click
  shownAlert = cause;
  const [words, buttons] = byId("alert").children;
  byId("alert").hidden = !cause;
  words.textContent = text;
  buttons.replaceChildren(...Object.entries(choices).map(([name, onclick]) => html("button", { onclick }, name)));
}

function showSaving({ work, works }) {
  const failed = [...works.values()].filter((each) => each.failure);
  const saved = work?.version ? `Saved in ${work.opened.path}` : "";
  let text = work?.isSaved === false ? "Saving…" : saved;
  if (failed.length) text = work?.failure ? "Not saved" : "Another image's marks are not saved";
  byId("saved").textContent = text;
  byId("saved").classList.toggle("failed", failed.length > 0);
  // The command reads the file, so it would not give what is on screen.
  const command = (!work?.failure && work?.command) || "";
  if (byId("command").textContent !== command) byId("command").textContent = command;
}

function showHint(desk) {
  const { work, cutter, objects } = desk;
  const all = cutter.problem ? [cutter.problem] : (cutter.cut?.notes ?? []);
  const notes = objects.isNaming ? [] : all.filter((note) => note !== work?.failure?.message);
  byId("hint").textContent = notes.map(inPageTerms).join(" ") || hintOf(desk);
  byId("hint").classList.toggle("doubtful", notes.length > 0);
}

function hintOf({ work, cutter, problem, isEditable, pointer, objects }) {
  if (!isEditable) return problem ? "" : "Working…";
  const { marking } = work;
  if (objects.isNaming) {
    const isKept = marking.marksOf(marking.active).some((mark) => !isOff(mark.shape));
    return `Type its class, or keep this one, and press Enter.${isKept ? "" : " A mark on the object saves it."}`;
  }
  if (!cutter.cut) return cutter.problem ? "" : "Working…";
  if (byId("stage").classList.contains("bare")) return "The marks are hidden. H shows them.";
  return pointer.tool === "box" && marking.isCut(marking.active) ? MENDING : HINTS[pointer.tool];
}

/** The commands' advice names options, where the page has tools. */
function inPageTerms(note) {
  const text = note.replace(", or add --auto", "").replace("with --scribbles", "with a box or a stroke");
  return text.replace(/^it marks only/, "the marks show only").replace(/^./, (first) => first.toUpperCase());
}

function alertOf(desk) {
  const { work, problem } = desk;
  const reload = () => desk.open(desk.place, { isAfresh: true });
  if (work?.failure) {
    const file = { ...work.opened.header, shapes: work.marking.shapes };
    const keep = () => download(new Blob([JSON.stringify(file)]), `${desk.name}.json`);
    const choices = work.failure.status === CONFLICT
      ? { "Load that file": reload, "Replace it with these marks": () => work.save({ overrules: true }) }
      : { "Try again": () => work.save(), "Download the marks": keep };
    return { cause: work.failure, text: `Not saved: ${work.failure.message}`, choices };
  }
  return problem && { cause: problem, text: problem.message, choices: { "Try again": reload } };
}
