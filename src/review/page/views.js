// Draws the list and the results from the page's state.
import { byId, count, h, points } from "./dom.js";

const badge = (kind, text = kind) => h("span", { className: `badge ${kind}` }, text);

/** The students or the groups that the search leaves. */
export function listed({ course, isByGroup }) {
  const words = byId("search").value.toLowerCase();
  const text = (item) => item.label ?? `${course.tests[item.test].name} ${item.headline}`;
  const items = isByGroup ? course.groups : course.students;
  return items.filter((item) => text(item).toLowerCase().includes(words));
}

export function drawList(state, choose) {
  const { course } = state;
  const current = state.isByGroup ? state.group : state.student;
  const student = (one) => [
    h("bdi", {}, one.label),
    one.waiting.length > 0 && badge("manual", one.waiting.length),
    one.score == null ? badge(one.state) : h("span", { className: "points" }, points(one.score)),
  ];
  const group = (one) => [
    badge(one.marked === one.members.length ? "marked" : "fail", one.members.length),
    h("span", { className: "headline", title: one.headline }, one.headline),
  ];
  const rows = listed(state).flatMap((item, index, items) => {
    const properties = { ariaCurrent: item === current, onclick: () => choose(item), tabIndex: -1 };
    const row = h("button", properties, state.isByGroup ? group(item) : student(item));
    const startsTest = state.isByGroup && item.test !== items[index - 1]?.test;
    return startsTest ? [h("h2", {}, course.tests[item.test].name), row] : [row];
  });
  byId("list").replaceChildren(h("div", {}, rows));
  document.querySelector("#list [aria-current=true]")?.scrollIntoView({ block: "nearest" });
  byId("students").ariaCurrent = !state.isByGroup;
  byId("groups").ariaCurrent = state.isByGroup;
  const left = course.students.reduce((sum, one) => sum + one.waiting.length, 0);
  byId("progress").textContent = left ? `${count(left, "line")} to mark` : "Nothing left to mark";
  byId("title").textContent = course.title;
  document.title = `${course.title}: review`;
}

export function drawWork(state, actions) {
  const { standing, lateness, notes } = state.work;
  const remarks = [lateness, ...standing.doubts, ...standing.student.notes].filter(Boolean);
  const score = [h("b", {}, points(standing.score)), ` / ${points(state.course.max_score)}`];
  const rows = standing.lines.map((line, index) => testRow(state, actions, line, index));
  const parts = [
    h("header", { className: "masthead" },
      h("h1", {}, h("bdi", {}, state.student.label)), h("p", { className: "score" }, score)),
    remarks.map((remark) => h("p", { className: "notice" }, remark)),
    rows.length
      ? h("div", { className: "card" }, rows, commentRow(state, actions))
      : h("p", { className: "notice" }, "Nothing was handed in."),
    (notes ?? []).map((note) => h("p", { className: "prose quiet" }, note)),
  ];
  byId("work").replaceChildren(...parts.flat());
  document.querySelector(".test[aria-current=true]")?.scrollIntoView({ block: "nearest" });
}

function testRow(state, actions, line, index) {
  const test = state.course.tests[index];
  const isMarked = line.mark?.score != null;
  const heading = [
    line.stale ? badge("skip", "check") : badge(isMarked ? "marked" : line.status),
    h("span", { className: "name" }, test.name, test.hidden && " (hidden)", test.bonus && " (bonus)"),
    h("span", { className: "points" }, `${line.is_open ? "?" : points(line.score)} / ${points(test.points)}`),
  ];
  return row(state, actions, index, heading, line.mark?.comment, () => [
    // The server's templates have escaped this.
    h("div", { innerHTML: state.work.details[index] }),
    markForm(state, actions, { ...line.mark, points: test.points, isOverride: line.status !== "manual" }),
  ]);
}

function commentRow(state, actions) {
  const { comment, lines } = state.work.standing;
  const heading = h("span", { className: "name quiet" }, "Comment on the whole submission");
  return row(state, actions, lines.length, heading, comment, () => [markForm(state, actions, { comment })]);
}

function row(state, actions, index, heading, comment, body) {
  const isCurrent = index === state.line;
  return h("section", { className: "test", ariaCurrent: isCurrent },
    h("h2", { onclick: () => actions.chooseLine(index) }, heading),
    isCurrent ? body() : comment && h("p", { className: "comment prose" }, comment));
}

function markForm(state, actions, mark) {
  const size = state.group?.members.length;
  const comment = h("textarea", {
    id: "comment", rows: 1, ariaLabel: "Comment", value: mark.comment ?? "",
    placeholder: mark.isOverride ? "Comment, or the reason for a new score" : "Comment for the student",
  });
  const score = h("input", {
    id: "score", inputMode: "decimal", autocomplete: "off", ariaLabel: "Score", placeholder: "Score",
    value: mark.score ?? "",
  });
  // Under a line of the rubric the whole class is one group, though its work differs.
  const isRubric = state.course.tests[state.line]?.is_rubric;
  const all = h("input", { id: "all", type: "checkbox", checked: state.isByGroup && !isRubric });
  const onsubmit = (event) => {
    event.preventDefault();
    actions.save();
  };
  return h("form", { onsubmit, oninput: () => (state.isEdited = true) },
    mark.points != null && score, comment, h("button", {}, "Save"),
    size > 1 && h("label", {}, all, ` For all ${size} students in this group `, h("kbd", {}, "a")));
}
