"use strict";
// Students' text reaches the page only as text nodes.

const { pairs, works } = JSON.parse(document.querySelector("#data").textContent);
const rows = [...document.querySelectorAll("#pairs tbody tr")];
const sources = [...document.querySelectorAll(".source")];
const [overview, view, reasons, filter] = ["overview", "pair", "reasons", "filter"].map((id) =>
  document.getElementById(id),
);
// For each match of the pair in view: its reason, and its lines on each side.
let marked = [];
let lastShown = null;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function toneOf(match, index) {
  return match.is_passage ? `tone-${index % 3}` : "tone-detail";
}

/** Returns the elements of each file's lines. */
function drawSource(source, name, files) {
  const body = new DocumentFragment();
  const lines = files.map((file) => {
    body.append(element("h4", "", file.name));
    const drawn = file.lines.map((text, index) => {
      const cells = [index + 1, text, ""].map((cell) => element("span", "", cell));
      return body.appendChild(element("div", "line", ...cells));
    });
    file.given.forEach((index) => drawn[index].classList.add("given"));
    return drawn;
  });
  source.firstElementChild.textContent = name;
  source.lastElementChild.replaceChildren(body);
  source.lastElementChild.scrollTop = 0;
  return lines;
}

/** Adds the blank lines and lone braces that lie between these lines. */
function withGaps(lines) {
  const isBare = (line) => line?.matches(".line") && /^[\s{};]*$/.test(line.children[1].textContent);
  return lines.flatMap((line, index) => {
    const run = [line];
    while (isBare(run.at(-1).nextSibling)) run.push(run.at(-1).nextSibling);
    return run.at(-1).nextSibling === lines[index + 1] ? run : [line];
  });
}

function mark(match, index, drawn) {
  const tone = toneOf(match, index);
  const reason = element("button", tone, element("b", "", `‹${index + 1}›`), match.reason);
  reason.onclick = () => choose(index);
  const sides = match.lines.map((places, side) => withGaps(places.map(([file, line]) => drawn[side][file][line])));
  for (const lines of sides) {
    lines[0]?.lastChild.append(` ‹${index + 1}›`);
    for (const line of lines.filter((each) => !each.onclick)) {
      line.classList.add("matched", tone);
      line.title = match.reason;
      line.onclick = () => getSelection().isCollapsed && choose(index);
    }
  }
  return { reason, sides };
}

function choose(index) {
  const { reason, sides } = marked[index];
  view.querySelectorAll(".chosen").forEach((each) => each.classList.remove("chosen"));
  [reason, ...sides.flat()].forEach((each) => each.classList.add("chosen"));
  reason.scrollIntoView({ block: "nearest" });
  for (const [first] of sides.filter((lines) => lines.length)) {
    first.parentElement.scrollTop = first.offsetTop - first.parentElement.clientHeight / 5;
  }
}

function link(id, number) {
  Object.assign(document.getElementById(id), { href: `#pair-${number}`, hidden: !pairs[number - 1] });
}

function show() {
  const number = Number(location.hash.replace("#pair-", ""));
  const [pair, row] = [pairs[number - 1], rows[number - 1]];
  [overview.hidden, view.hidden] = [Boolean(pair), !pair];
  if (!pair) {
    lastShown?.querySelector("a").focus();
    return;
  }
  lastShown = row;
  const [both, matches] = pair;
  const names = [...row.querySelectorAll("bdi")].map((name) => name.textContent);
  const shared = row.cells[2].cloneNode(true).childNodes;
  document.querySelector("#pair-title").replaceChildren(`Score ${row.cells[0].textContent.trim()}: they share `, ...shared);
  link("previous", number - 1);
  link("next", number + 1);
  const drawn = both.map((work, side) => drawSource(sources[side], names[side], works[work]));
  marked = matches.map((match, index) => mark(match, index, drawn));
  reasons.replaceChildren(...marked.map(({ reason }) => element("li", "", reason)));
}

function keepRows(isWanted) {
  for (const row of rows) {
    row.hidden = ![...row.querySelectorAll("bdi")].some((name) => isWanted(name.textContent));
  }
}

filter?.addEventListener("input", () => keepRows((name) => name.toLowerCase().includes(filter.value.toLowerCase())));
for (const member of document.querySelectorAll(".cluster button")) {
  member.onclick = () => {
    filter.value = member.textContent;
    keepRows((name) => name === member.textContent);
    filter.focus();
  };
}
addEventListener("hashchange", show);
show();
