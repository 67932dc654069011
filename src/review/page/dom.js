export const byId = (id) => document.getElementById(id);

/** An element. Strings among the children stay text, and empty children are left out. */
export function h(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

export const points = (score) => (score == null ? "–" : String(Math.round(score * 100) / 100));

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
