// The marking page: its state, what it asks of the server, and the keys.
import { byId, count } from "./dom.js";
import { pointAt, showFiles, showNextFile } from "./source.js";
import { drawList, drawWork, listed } from "./views.js";

const state = {
  course: null,
  work: null,
  line: 0,
  isByGroup: false,
  isEdited: false,
  lastSaved: null,
  get student() {
    return this.course.students.find((one) => one.id === this.work?.standing.student.id);
  },
  get group() {
    const index = this.course.students.indexOf(this.student);
    return this.course.groups.find((one) => one.test === this.line && one.members.includes(index));
  },
};

async function ask(route, data) {
  const options = data === undefined ? {} : { method: "POST", body: JSON.stringify(data) };
  const reply = await fetch(route, options).catch(() => {
    throw new Error("gradelark review has stopped, so nothing more is saved. Start it again.");
  });
  if (!reply.ok) throw new Error(await reply.text());
  return reply.json();
}

function say(text, kind = "pass") {
  const sentence = text.charAt(0).toUpperCase() + text.slice(1);
  Object.assign(byId("message"), { textContent: sentence, className: kind });
}

// One action at a time, so that keys typed ahead land on the line that they were meant for.
let queue = Promise.resolve();
let queued = 0;
function run(action) {
  document.body.ariaBusy = ++queued > 0;
  queue = queue.then(action).catch((error) => say(error.message, "fail"));
  queue = queue.then(() => (document.body.ariaBusy = --queued > 0));
}

async function show(student, line) {
  if (state.isEdited) await store();
  const isOther = student.id !== state.work?.standing.student.id;
  if (isOther) state.work = await ask("student", student.id);
  if (isOther) showFiles(state.work.files);
  if (state.work.standing.lines.length !== state.course.tests.length) state.course = await ask("class");
  state.line = Math.max(0, Math.min(line, state.work.standing.lines.length));
  history.replaceState(null, "", `#${new URLSearchParams({ student: student.id, line: state.line })}`);
  drawList(state, (item) => run(() => choose(item)));
  drawWork(state, { save: () => run(save), chooseLine: (index) => run(() => show(student, index)) });
  const place = [...document.querySelectorAll("#work [data-line]")].at(-1)?.dataset;
  pointAt(place?.file, place?.line);
}

function choose(item) {
  const first = item.members && state.course.students[item.members[0]];
  return first ? show(first, item.test) : show(item, state.line);
}

/** Saves what the form holds. */
async function store() {
  const { students, tests } = state.course;
  const typed = byId("score")?.value.trim().replace(",", ".");
  const score = typed ? Number(typed) : null;
  if (score !== null && !Number.isFinite(score)) throw new Error(`“${typed}” is not a number.`);
  const isForGroup = Boolean(byId("all")?.checked);
  const { submission } = state.work.standing;
  const members = isForGroup ? state.group.members.map((index) => students[index]) : [{ ...state.student, submission }];
  const { saved, kept } = await ask("marks", {
    students: members.map((one) => [one.id, one.submission]),
    test: tests[state.line]?.name,
    score,
    comment: byId("comment").value,
    is_for_group: isForGroup,
  });
  Object.assign(state, { isEdited: false, lastSaved: [state.student, state.line] });
  const who = isForGroup ? count(saved, "student") : state.student.label;
  say(`Saved for ${who}.${kept ? ` ${kept} kept their own mark.` : ""}`);
  state.course = await ask("class");
  if (!state.course.is_current) say("Saved. It shows here once the running regrade ends.", "manual");
  else state.work = await ask("student", state.student.id);
}

async function save() {
  const isOverride = state.work.standing.lines[state.line]?.status !== "manual";
  if (isOverride && byId("score")?.value && !byId("comment").value.trim()) {
    byId("comment").focus();
    throw new Error("Give a reason for overriding the grader's score.");
  }
  const isWaiting = () => state.student.waiting.includes(state.line);
  const wasWaiting = isWaiting();
  await store();
  await show(state.student, state.line);
  if (wasWaiting && !isWaiting()) await nextWaiting();
}

/** The next line of this student that waits for a marker, or else of those after. */
function nextWaiting() {
  const { students } = state.course;
  const here = students.indexOf(state.student);
  const places = students.flatMap((one, index) => one.waiting.map((line) => [index, line]));
  const isAhead = ([index, line]) => index > here || (index === here && line > state.line);
  const place = places.find(isAhead) ?? places[0];
  return place && show(students[place[0]], place[1]);
}

function step(by) {
  const items = listed(state);
  const item = items[items.indexOf(state.isByGroup ? state.group : state.student) + by];
  return item && choose(item);
}

function nextMember() {
  const { students } = state.course;
  const members = state.group?.members.map((index) => students[index]) ?? [state.student];
  return show(members[(members.indexOf(state.student) + 1) % members.length], state.line);
}

function listBy(isByGroup) {
  state.isByGroup = isByGroup;
  const first = isByGroup && !state.group && listed(state)[0];
  return first ? choose(first) : show(state.student, state.line);
}

function fill(id, text) {
  const field = byId(id);
  if (!field) return false;
  Object.assign(field, { value: text }).focus();
  field.setSelectionRange(text.length, text.length);
  state.isEdited ||= id === "score";
  return true;
}

const KEYS = {
  n: nextWaiting,
  j: () => show(state.student, state.line + 1),
  k: () => show(state.student, state.line - 1),
  l: () => step(1),
  h: () => step(-1),
  m: nextMember,
  g: () => listBy(!state.isByGroup),
  u: () => state.lastSaved && show(...state.lastSaved),
  a: () => byId("all") && (byId("all").checked = !byId("all").checked),
  c: () => fill("comment", byId("comment")?.value),
  f: () => fill("score", String(state.course.tests[state.line]?.points)) && save(),
  x: () => fill("comment", "") && (fill("score", ""), save()),
  s: showNextFile,
  J: () => byId("source").scrollBy(0, 200),
  K: () => byId("source").scrollBy(0, -200),
  Enter: () => byId("comment") && (state.isEdited || state.student.waiting.includes(state.line)) && save(),
  Escape: () => ((state.isEdited = false), document.activeElement.blur(), show(state.student, state.line)),
  "/": () => byId("search").select(),
  "?": () => byId("keys").showModal(),
};
Object.assign(KEYS, { ArrowDown: KEYS.j, ArrowUp: KEYS.k, ArrowRight: KEYS.l, ArrowLeft: KEYS.h });

const isTyping = () => document.activeElement.matches("#score, #comment, #search");

function press(key) {
  const field = document.activeElement;
  if (key === "Enter" && field.id === "search") {
    field.blur();
    return listed(state).length && choose(listed(state)[0]);
  }
  if (isTyping() && key.length === 1 && !(field.id === "score" && /[ac]/.test(key))) {
    // It was typed while an earlier key was still moving the focus here.
    field.setRangeText(key, field.selectionStart, field.selectionEnd, "end");
    return field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  return /^\d$/.test(key) ? fill("score", key) : KEYS[key]?.();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || byId("keys").open) return;
  const endsEditing = key === "Escape" || (key === "Enter" && !event.shiftKey && !target.matches("button"));
  const isOurs = isTyping() ? target.id === "score" && /^[ac]$/.test(key) : key in KEYS || /^\d$/.test(key);
  if (endsEditing || (isOurs && key !== "Enter") || (queued && key.length === 1)) {
    event.preventDefault();
    run(() => press(key));
  }
});
addEventListener("beforeunload", (event) => state.isEdited && event.preventDefault());
byId("search").oninput = () => drawList(state, (item) => run(() => choose(item)));
const BUTTONS = { next: KEYS.n, help: KEYS["?"], students: () => listBy(false), groups: () => listBy(true) };
for (const [id, action] of Object.entries(BUTTONS)) byId(id).onclick = () => run(action);

run(async () => {
  state.course = await ask("class");
  const { students } = state.course;
  const place = new URLSearchParams(location.hash.slice(1));
  const last = students.find((one) => one.id === place.get("student"));
  const first = students.find((one) => one.waiting.length) ?? students[0];
  await (last ? show(last, Number(place.get("line")) || 0) : show(first, first.waiting[0] ?? 0));
});
