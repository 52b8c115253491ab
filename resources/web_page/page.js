"use strict";
// Users' text only ever reaches the page through textContent.
const byId = (id) => document.getElementById(id);
const { skills, words, texts, order } = JSON.parse(byId("data").textContent);
const body = document.querySelector("tbody");
const rows = [...body.rows];
const headings = [...document.querySelector("thead tr").cells];
const counts = [...byId("needing").querySelectorAll("td")];
const [TOTAL, FIRST_SKILL] = [3, 4];
const NEED_ORDER = [0, 1, 3, 2, 4]; // each level's place, from the greatest need

const levelOf = (row, skill) => Number(row.cells[FIRST_SKILL + skill].className.at(-1));
const needs = (row, skill) => levelOf(row, skill) <= 1;
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function filter() {
  const [search, inClass, skill] = [plain(byId("search").value), byId("class").value, byId("skill").value];
  const isInClass = (element) => inClass === "" || element.dataset.class === inClass;
  const classRows = rows.filter(isInClass);
  for (const row of rows) {
    const passes = isInClass(row) && plain(row.cells[0].textContent).includes(search);
    row.hidden = !passes || (skill !== "" && !needs(row, Number(skill)));
  }
  for (const section of document.querySelectorAll("section")) section.hidden = !isInClass(section);
  counts.forEach((cell, each) => {
    cell.firstChild.textContent = classRows.filter((row) => needs(row, each)).length;
    cell.classList.toggle("chosen", skill === String(each));
  });
  const shown = rows.filter((row) => !row.hidden).length;
  const why = skill === "" ? "" : `: those who need ${skills[skill]}`;
  byId("shown").textContent = shown < rows.length || why ? `${shown} of ${rows.length} students${why}` : "";
}

// A number to sort by, or NaN for a student who has none.
function rank(row, column) {
  const cell = row.cells[column];
  if (column === TOTAL) {
    const [earned, offered] = cell.textContent.split("/");
    return earned / offered;
  }
  return 1000 * NEED_ORDER[levelOf(row, column - FIRST_SKILL)] + Number(cell.querySelector("span")?.textContent);
}

function sortBy(column) {
  const direction = headings[column].ariaSort === "ascending" ? -1 : 1;
  for (const heading of headings) heading.removeAttribute("aria-sort");
  headings[column].setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const inWords = new Intl.Collator(undefined, { numeric: true }).compare;
  const keyed = rows.map((row) => [column < TOTAL ? row.cells[column].textContent : rank(row, column), row]);
  keyed.sort(([a], [b]) =>
    column < TOTAL ? direction * inWords(a, b) : isNaN(a) - isNaN(b) || direction * (a - b) || 0,
  );
  body.replaceChildren(...keyed.map(([, row]) => row));
}

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function showStudent(row) {
  const card = byId("student");
  for (const other of rows) other.classList.toggle("chosen", other === row);
  card.hidden = !row;
  if (!row) return;
  const [name, , group, total] = [...row.cells].map((cell) => cell.textContent);
  const [reasons, answers] = [row.dataset.reasons, row.dataset.answers].map((places) => places.split(" "));
  const tested = row.dataset.reasons === "" ? [] : [...skills.keys()];
  // With prerequisites, needs go in teaching order.
  const place = (skill) =>
    order.length && needs(row, skill) ? order.indexOf(skill) - order.length : NEED_ORDER[levelOf(row, skill)];
  tested.sort((a, b) => place(a) - place(b));
  byId("ready").textContent = texts[row.dataset.ready];
  card.querySelector("h2").textContent = name;
  card.querySelector("p").textContent = total ? `${group} · ${total.replace("/", " out of ")}` : group;
  card.querySelector("dl").replaceChildren(
    ...tested.flatMap((skill) => {
      const [level, title] = [levelOf(row, skill), element("dt", skills[skill])];
      title.prepend(element("span", words[level], `chip level-${level}`));
      return [title, element("dd", texts[reasons[skill]]), element("dd", texts[answers[skill]])];
    }),
  );
  card.scrollTop = 0;
}

byId("controls").hidden = false;
byId("controls").addEventListener("input", filter);
headings.forEach((heading, column) => heading.addEventListener("click", () => sortBy(column)));
counts.forEach((cell, skill) =>
  cell.addEventListener("click", () => {
    byId("skill").value = byId("skill").value === String(skill) ? "" : skill;
    filter();
  }),
);
body.addEventListener("click", (event) => showStudent(event.target.closest("tr")));
byId("close").addEventListener("click", () => showStudent(null));
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") showStudent(null);
  if (event.target.matches("[role=button]") && ["Enter", " "].includes(event.key)) {
    event.preventDefault();
    event.target.click();
  }
});
filter();
