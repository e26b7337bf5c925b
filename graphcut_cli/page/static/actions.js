// All that a button or a key can do.

import { byId } from "./elements.js";

const TOOLS = { box: "b", on: "c", off: "x", paintOn: "f", paintOff: "g", erase: "e" };
const VIEWS = ["photo", "clear", "white", "black"];
const PANS = { left: [80, 0], right: [-80, 0], up: [0, 80], down: [0, -80] };
const ZOOM_STEP = 1.4;

export function actionsOf(desk) {
  return { ...looking(desk), ...editing(desk), ...moving(desk), ...taking(desk) };
}

function looking({ viewport, pointer }) {
  const stage = byId("stage");
  const choice = (kind, name, ...keys) => [
    name,
    { keys, run: () => (stage.dataset[kind] = name), isChosen: () => stage.dataset[kind] === name },
  ];
  const nextView = () => VIEWS[(VIEWS.indexOf(stage.dataset.view) + 1) % VIEWS.length];
  const pans = Object.entries(PANS).map(([side, step]) => [
    `pan ${side}`,
    { keys: [`shift+arrow${side}`], run: () => viewport.panBy(...step) },
  ]);
  Object.assign(stage.dataset, { tool: "box", view: "photo" });
  return {
    ...Object.fromEntries(Object.entries(TOOLS).map(([name, key]) => choice("tool", name, key))),
    ...Object.fromEntries([...VIEWS.map((name) => choice("view", name)), ...pans]),
    view: { keys: ["v"], run: () => (stage.dataset.view = nextView()) },
    hide: { keys: ["h"], run: () => stage.classList.toggle("bare") },
    zoomIn: { keys: ["+", "="], run: () => viewport.zoomBy(ZOOM_STEP) },
    zoomOut: { keys: ["-"], run: () => viewport.zoomBy(1 / ZOOM_STEP) },
    fit: { keys: ["0"], run: () => viewport.fit() },
    thinner: { keys: ["["], run: () => byId("brush").stepDown(3) },
    thicker: { keys: ["]"], run: () => byId("brush").stepUp(3) },
    cancel: { keys: ["escape"], run: () => pointer.cancel() },
  };
}

function editing(desk) {
  const isEnabled = () => desk.isEditable;
  const edit = (keys, change) => ({ keys, isEnabled, run: () => desk.edit(change) });
  const name = () => desk.objects.startNaming(desk.work.marking.active);
  const choices = [..."123456789"].map((key, at) => [
    `object ${key}`,
    edit([key], (marking) => marking.choosing(marking.objects[at]?.id ?? marking.active)),
  ]);
  return {
    ...Object.fromEntries(choices),
    undo: {
      keys: ["z", "ctrl+z"],
      isEnabled: () => Boolean(desk.work?.canUndo),
      run: () => desk.changed(desk.work.undo()),
    },
    redo: {
      keys: ["y", "ctrl+y", "ctrl+shift+z"],
      isEnabled: () => Boolean(desk.work?.canRedo),
      run: () => desk.changed(desk.work.redo()),
    },
    another: {
      keys: ["n"],
      isEnabled,
      run() {
        desk.edit((marking) => marking.withAnotherObject());
        name();
      },
    },
    rename: { keys: ["r"], isEnabled, run: name },
    dropMark: edit(["delete", "backspace"], (marking) => marking.without(marking.marksOf(marking.active).at(-1))),
    dropObject: edit(["shift+delete", "shift+backspace"], (marking) => marking.withoutObject(marking.active)),
  };
}

function moving(desk) {
  const { images } = desk;
  const step = (keys, steps) => ({
    keys,
    isEnabled: () => images.beside(steps) !== undefined,
    run: () => desk.open(images.beside(steps)),
  });
  return {
    previous: step(["arrowleft", "a"], -1),
    next: step(["arrowright", "d"], 1),
    order: {
      keys: ["l"],
      isChosen: () => images.isByConfidence,
      run() {
        images.switchOrder();
        if (images.isByConfidence) desk.open(images.order[0]);
      },
    },
  };
}

function taking(desk) {
  const isEnabled = () => Boolean(desk.cutter.cut?.paths.size);
  return {
    mask: { keys: ["s"], isEnabled, run: () => desk.download("mask") },
    cutout: { keys: ["t"], isEnabled, run: () => desk.download("cutout") },
    copy: {
      keys: ["k"],
      isEnabled: () => Boolean(byId("command").textContent),
      run() {
        getSelection().selectAllChildren(byId("command")); // which shows what was copied
        navigator.clipboard.writeText(byId("command").textContent);
      },
    },
  };
}
