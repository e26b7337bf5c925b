// Finding and making elements. Text is only ever set as text.

export const byId = (id) => document.getElementById(id);

export function html(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS(byId("overlay").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function showConfidence(element, confidence, doubtful) {
  const text = confidence?.toFixed(2) ?? "";
  if (element.textContent !== text) element.textContent = text;
  element.classList.toggle("doubtful", confidence < doubtful);
}

/** Only its list scrolls: on a narrow window that lies below the image. */
export function reveal(row) {
  const list = row.parentNode;
  const [frame, own] = [list.getBoundingClientRect(), row.getBoundingClientRect()];
  list.scrollTop += Math.min(own.top - frame.top, 0) + Math.max(own.bottom - frame.bottom, 0);
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name.replaceAll("/", "_") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
