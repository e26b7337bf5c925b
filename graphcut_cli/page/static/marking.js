// One state of an image's marks. An edit gives a new one, so the old ones serve for undoing.

import { UNNAMED, isBox, isOff, kindOf, meets, overlap } from "./shapes.js";

const SAME_OBJECT = 0.4; // the overlap from which a box is another try at the last one

export class Marking {
  /** A mark is a shape and its object's id. `found` are the ids of those that need no marks. */
  constructor({ marks, objects, active, found }) {
    Object.assign(this, { marks, objects, active, found });
  }

  static of(shapes, owners, found, usualName) {
    const ownerOf = (shape, at) => owners[at] ?? found.find((id) => id === shape.group_id) ?? null;
    const marks = shapes.map((shape, at) => ({ shape, owner: ownerOf(shape, at) }));
    const ids = new Set([...found, ...marks.map((mark) => mark.owner).filter(Boolean)]);
    const objects = [...(ids.size ? ids : [1])].sort((one, other) => one - other).map((id) => {
      const named = marks.find((mark) => mark.owner === id && !isOff(mark.shape));
      return { id, name: String(named?.shape.label ?? usualName) };
    });
    return new Marking({ marks, objects, active: objects[0].id, found });
  }

  get shapes() {
    return this.marks.map((mark) => mark.shape);
  }

  get activeName() {
    return this.objects.find((object) => object.id === this.active).name;
  }

  marksOf(id) {
    return this.marks.filter((mark) => mark.owner === id);
  }

  /** Whether it has marks, or needs none. */
  isCut(id) {
    return this.found.includes(id) || this.marksOf(id).length > 0;
  }

  choosing(active) {
    return this.#with({ active });
  }

  /** Of the same class, as the next one often is. An object with nothing yet is used first. */
  withAnotherObject() {
    const blank = this.objects.find(({ id }) => !this.isCut(id));
    if (blank) return this.choosing(blank.id);
    const id = Math.max(...this.objects.map((object) => object.id)) + 1;
    return this.#with({ objects: [...this.objects, { id, name: this.activeName }], active: id });
  }

  renamed(id, typed) {
    const name = typed || UNNAMED;
    const keeps = (mark) => mark.owner !== id || isOff(mark.shape);
    const marks = this.#grouped(id).marks;
    return this.#with({
      objects: this.objects.map((object) => (object.id === id ? { id, name } : object)),
      marks: marks.map((mark) => (keeps(mark) ? mark : changed(mark, { label: name }))),
    });
  }

  /** A box over the object's box replaces it, and one elsewhere starts another object. */
  adding(shape) {
    if (isBox(shape) && this.#isElsewhere(shape)) return this.withAnotherObject().adding(shape);
    const old = isBox(shape) && this.marksOf(this.active).find((mark) => isBox(mark.shape));
    if (old) {
      const redrawn = changed(old, { points: shape.points });
      return this.#with({ marks: this.marks.map((mark) => (mark === old ? redrawn : mark)) });
    }
    const { marks, group } = this.#grouped(this.active);
    const label = isOff(shape) ? shape.label : this.activeName;
    const mark = { shape: { ...shape, label, group_id: group }, owner: this.active };
    // Objects are numbered in the file's order, so each one's shapes stay together.
    const place = marks.findLastIndex((each) => each.owner <= this.active) + 1;
    return this.#with({ marks: marks.toSpliced(place, 0, mark) });
  }

  without(mark) {
    return this.#with({ marks: this.marks.filter((each) => each !== mark) });
  }

  withoutObject(id) {
    const stays = this.found.includes(id) || this.objects.length === 1;
    const objects = this.objects.filter((object) => stays || object.id !== id);
    const active = stays || this.active !== id ? this.active : objects.at(-1).id;
    return this.#with({ objects, active, marks: this.marks.filter((mark) => mark.owner !== id) });
  }

  /** Whether a box is around something other than the chosen object. */
  #isElsewhere(box) {
    const own = this.marksOf(this.active).map((mark) => mark.shape).filter((shape) => !isOff(shape));
    if (own.some(isBox)) return overlap(own.find(isBox), box) < SAME_OBJECT;
    const areas = own.filter((shape) => kindOf(shape) === "area");
    if (areas.length) return areas.every((shape) => overlap(shape, box) < SAME_OBJECT);
    const isFound = this.found.includes(this.active); // and so reaches beyond its clicks
    return !isFound && own.length > 0 && !own.some((shape) => meets(shape, box));
  }

  /** Give an object's shapes a group that is theirs alone, which labelme's often lack. */
  #grouped(id) {
    const groupOf = (mark) => Number(mark.shape.group_id ?? NaN);
    const taken = new Set(this.marks.filter((mark) => mark.owner && mark.owner !== id).map(groupOf));
    const wishes = [...this.marksOf(id).map(groupOf), id].filter(Number.isInteger);
    const beyond = Math.max(0, ...[...taken].filter(Number.isInteger)) + 1;
    const group = wishes.find((wish) => !taken.has(wish)) ?? beyond;
    const keeps = (mark) => mark.owner !== id || groupOf(mark) === group;
    const marks = this.marks.map((mark) => (keeps(mark) ? mark : changed(mark, { group_id: group })));
    return { marks, group };
  }

  #with(changes) {
    return new Marking({ ...this, ...changes });
  }
}

function changed(mark, fields) {
  return { ...mark, shape: { ...mark.shape, ...fields } };
}
