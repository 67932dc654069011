// The student's files, beside the results.
import { byId, h } from "./dom.js";

const MOST_LINES = 5000;
const KEYWORDS =
  "and as break case class const continue def elif else except False finally fn for from if " +
  "import in is lambda let match None not or pass raise return static struct True try while with yield";
const STRING = String.raw`"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const tokens = (comment) =>
  new RegExp(`(${comment})|(${STRING})|\\b(${KEYWORDS.replaceAll(" ", "|")})\\b`, "g");
const LANGUAGES = [
  [/\.py$/i, tokens("#.*")],
  [/\.(c|h|cpp|java|rs|js)$/i, tokens(String.raw`//.*|/\*[^]*?\*/`)],
];

let files = {};
let shown = null;

/** Keeps the file name that was open, so that a marker can compare it across students. */
export function showFiles(newFiles) {
  files = newFiles ?? {};
  const names = Object.keys(files);
  const code = names.filter((name) => LANGUAGES.some(([ending]) => ending.test(name)));
  showFile(names.includes(shown) ? shown : (code[0] ?? names[0]));
  byId("source").scrollTop = 0;
}

export function showNextFile() {
  const names = Object.keys(files);
  showFile(names[(names.indexOf(shown) + 1) % names.length]);
}

export function pointAt(name, line) {
  document.querySelector("#source .pointed")?.classList.remove("pointed");
  if (!Object.hasOwn(files, name)) return;
  if (name !== shown) showFile(name);
  const row = byId("source").children[line - 1];
  row?.classList.add("pointed");
  row?.scrollIntoView({ block: "center" });
}

function showFile(name) {
  shown = name ?? shown;
  const tab = (each) =>
    h("button", { ariaCurrent: each === name, onclick: () => showFile(each) }, each);
  byId("files").replaceChildren(...Object.keys(files).map(tab));
  const text = name ? files[name] : "";
  const notShown = h("p", { className: "quiet" }, "This file is not text, or is too large to show.");
  byId("source").replaceChildren(...(text === null ? [notShown] : rows(name ?? "", text)));
}

function rows(name, source) {
  // A character that reorders or hides text could make code read as something else.
  const spell = (character) => `\\u${character.codePointAt(0).toString(16).padStart(4, "0")}`;
  const lines = source.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, spell).trimEnd().split("\n");
  const text = lines.slice(0, MOST_LINES).join("\n");
  const all = text ? [h("div")] : [];
  const add = (piece, className) =>
    piece.split("\n").forEach((part, index) => {
      if (index) all.push(h("div"));
      if (part) all.at(-1).append(className ? h("span", { className }, part) : part);
    });
  const language = LANGUAGES.find(([ending]) => ending.test(name));
  let end = 0;
  for (const token of language ? text.matchAll(language[1]) : []) {
    add(text.slice(end, token.index));
    add(token[0], token[1] ? "remark" : token[2] ? "string" : "keyword");
    end = token.index + token[0].length;
  }
  add(text.slice(end));
  const more = lines.length - MOST_LINES;
  return more > 0 ? [...all, h("p", { className: "quiet" }, `${more} more lines`)] : all;
}
