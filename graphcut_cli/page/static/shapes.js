// labelme's shapes. docs/mark-files.md says what each means.

const BACKGROUND = "_background_";
export const UNNAMED = "object";
const THIN_STROKE = 3;
const KINDS = { point: "click", points: "click", line: "stroke", linestrip: "stroke" };

export const kindOf = (shape) => KINDS[shape.shape_type] ?? "area";
export const isBox = (shape) => shape.shape_type === "rectangle";
export const isOff = (shape) => /^(_{0,2})background\1$/i.test(String(shape.label).trim());
export const isReserved = (label) => isOff({ label }) || label === "__ignore__";
export const widthOf = (shape) => Number(shape.width) || THIN_STROKE;

function shape(type, points, isOn, others = {}) {
  const label = isOn ? UNNAMED : BACKGROUND;
  const unused = { description: "", flags: {}, mask: null };
  return { label, points, group_id: null, shape_type: type, ...unused, ...others };
}

export const click = (point, isOn) => shape("point", [point], isOn);
export const stroke = (points, width, isOn) => shape("linestrip", points, isOn, { width });

export function box(one, other) {
  const corners = extentOf({ points: [one, other] }).map(Math.round);
  return shape("rectangle", [corners.slice(0, 2), corners.slice(2)], true);
}

/** Another program's shape may hold anything. */
function pointsOf(shape) {
  const numbers = [shape.points].flat(2).map(Number);
  const points = numbers.flatMap((x, at) => (at % 2 ? [] : [[x, numbers[at + 1]]]));
  return points.filter((point) => point.every(Number.isFinite));
}

/** The corners of the square around it. labelme gives its centre and a point on its rim. */
function aroundCircle(shape) {
  const points = pointsOf(shape);
  if (!points.length) return [];
  const [[x, y], rim] = [points[0], points.at(-1)];
  const radius = Math.hypot(rim[0] - x, rim[1] - y);
  return [[x - radius, y - radius], [x + radius, y + radius]];
}

function extentOf(shape) {
  const points = shape.shape_type === "circle" ? aroundCircle(shape) : pointsOf(shape);
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

/** Whether two shapes' extents have a point in common. */
export function meets(one, other) {
  const [first, second] = [extentOf(one), extentOf(other)];
  return [0, 1].every((axis) => first[axis] <= second[axis + 2] && second[axis] <= first[axis + 2]);
}

/** The IoU of two boxes. */
export function overlap(one, other) {
  const area = ([left, top, right, bottom]) => Math.max(right - left, 0) * Math.max(bottom - top, 0);
  const [first, second] = [extentOf(one), extentOf(other)];
  const shared = area(first.map((side, at) => (at < 2 ? Math.max : Math.min)(side, second[at])));
  return shared / (area(first) + area(second) - shared);
}

export function pathOf(shape) {
  const points = pointsOf(shape);
  if (!points.length) return "";
  if (kindOf(shape) === "click") return points.map((point) => `M${point}h0`).join("");
  if (kindOf(shape) === "stroke") return `M${points.join(" ")}h0`;
  const [left, top, right, bottom] = extentOf(shape);
  if (shape.shape_type === "circle") {
    const radius = (right - left) / 2;
    const half = (side) => `a${radius},${radius} 0 0 0 ${2 * side * radius},0`;
    return `M${left},${top + radius}${half(1)}${half(-1)}`;
  }
  if (!isBox(shape) && shape.shape_type !== "mask") return `M${points.join(" ")}Z`;
  return `M${left},${top}H${right}V${bottom}H${left}Z`;
}
