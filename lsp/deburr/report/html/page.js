// The queue's table. Everything from the workspace enters the page as text, never as markup.
const PAGE = 50;
const { rows, texts } = JSON.parse(document.getElementById("data").textContent);
const filters = document.getElementById("filters");
const more = document.getElementById("more");
const headings = [...document.querySelectorAll("th[data-key]")];
const view = { key: "rank", direction: 1, limit: PAGE };
// VS Code provides this in its tab.
const editor = globalThis.acquireVsCodeApi?.();
// What survives a reload: the filters, the order and the position.
const memory = {
  read: () => (editor ? editor.getState() : history.state),
  write: (state) => (editor ? editor.setState(state) : history.replaceState(state, "")),
};

function element(name, className, ...children) {
  const made = document.createElement(name);
  made.className = className;
  made.append(...children);
  return made;
}

function prose(text) {
  const parts = text.split("`");
  if (parts.length % 2 === 0) return [text];
  return parts.map((part, number) => (number % 2 ? element("code", "", part) : part));
}

function codeLine([number, text, start, end]) {
  // Columns count characters, and not UTF-16 units.
  const piece = (from, to) => [...text].slice(from, to).join("");
  const line = element("span", "", piece(0, start));
  line.append(end > start ? element("mark", "", piece(start, end)) : "", piece(end));
  line.dataset.line = number;
  return line;
}

function detail(row) {
  const told = (label, text) => element("p", "", element("strong", "", label), ...prose(text));
  const cell = element("td", "");
  cell.colSpan = headings.length;
  if (row.code.length) cell.append(element("pre", "", ...row.code.map(codeLine)));
  cell.append(
    ...row.related.map((place) => element("p", "place hint", place)),
    told("Why it matters: ", texts[row.why]),
    told("How to fix it: ", texts[row.how]),
    element("p", "hint", ...prose(`${row.note} `), element("code", "shell", `deburr show ${row.id}`)),
  );
  return element("tr", "detail", cell);
}

function placeOf({ file, line }) {
  const steps = `${file}:${line}`.split(/(?<=\/)/).flatMap((step) => [step, element("wbr", "")]);
  const made = element(editor ? "button" : "span", "place", ...steps);
  if (editor) {
    made.addEventListener("click", (event) => {
      event.stopPropagation();
      editor.postMessage({ file, line });
    });
  }
  return made;
}

function tableRow(row) {
  const opener = element("button", "", ...prose(row.message));
  opener.ariaExpanded = "false";
  const cells = [
    row.position ? String(row.position) : element("span", "badge", row.status),
    element("span", `badge ${row.bug ? "bug" : `t${row.tier}`}`, `T${row.tier}`),
    row.detector,
    placeOf(row),
    opener,
    row.debt.toFixed(2),
  ];
  const made = element("tr", "row", ...cells.map((cell) => element("td", "", cell)));
  made.addEventListener("click", () => {
    const wasOpen = opener.ariaExpanded === "true";
    opener.ariaExpanded = String(!wasOpen);
    if (wasOpen) made.nextElementSibling.remove();
    else made.after(detail(row));
  });
  return made;
}

function matching() {
  const { text, path, ...chosen } = Object.fromEntries(new FormData(filters));
  const words = text.toLowerCase().split(/\s+/);
  const exact = Object.entries(chosen).filter(([, value]) => value);
  return rows.filter((row) => {
    const searched = `${row.id} ${row.file} ${row.detector} ${row.message}`.toLowerCase();
    return (
      row.file.startsWith(path) &&
      exact.every(([key, value]) => String(row[key]) === value) &&
      words.every((word) => searched.includes(word))
    );
  });
}

function compare(left, right) {
  // What is not in the queue has no position, and comes last.
  const [a, b] = [left[view.key] ?? Infinity, right[view.key] ?? Infinity];
  return view.direction * (Number(a > b) - Number(a < b)) || left.rank - right.rank;
}

function render(limit = PAGE) {
  const found = matching().sort(compare);
  const shown = found.slice(0, limit);
  view.limit = limit;
  document.querySelector("tbody").replaceChildren(...shown.map(tableRow));
  document.getElementById("count").textContent = `${shown.length} of ${found.length}`;
  more.hidden = shown.length === found.length;
  const order = view.direction > 0 ? "ascending" : "descending";
  for (const heading of headings) {
    heading.ariaSort = heading.dataset.key === view.key ? order : null;
  }
  remember();
}

function remember() {
  memory.write({ view, chosen: Object.fromEntries(new FormData(filters)), top: scrollY });
}

function restore(state) {
  for (const [name, value] of Object.entries(state?.chosen ?? {})) setFilter(name, value);
  Object.assign(view, state?.view);
  render(view.limit);
  if (state) scrollTo(0, state.top);
}

function setFilter(name, value) {
  const field = filters.elements[name];
  field[field.type === "checkbox" ? "checked" : "value"] = value;
}

function jumpTo(field, value, status) {
  filters.reset();
  setFilter(field, value);
  setFilter("status", status);
  render();
  document.getElementById("queue").scrollIntoView();
}

for (const heading of headings) {
  heading.addEventListener("click", () => {
    const { key } = heading.dataset;
    const first = key === "debt" ? -1 : 1;
    view.direction = key === view.key ? -view.direction : first;
    view.key = key;
    render();
  });
}
for (const block of document.querySelectorAll("[data-path]")) {
  block.addEventListener("click", () => jumpTo("path", block.dataset.path, ""));
}
for (const lead of document.querySelectorAll("[data-finding]")) {
  lead.addEventListener("click", () => {
    jumpTo("text", lead.dataset.finding, "open");
    document.querySelector(".row").click();
  });
}
document.getElementById("bugs")?.addEventListener("click", () => jumpTo("bug", true, "open"));
addEventListener("scrollend", remember);
filters.addEventListener("input", () => render());
filters.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => render(view.limit * 4));
document.getElementById("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const usual = document.body.className || system;
  dataset.theme = (dataset.theme ?? usual) === "dark" ? "light" : "dark";
});
document.body.classList.toggle("in-editor", Boolean(editor));
restore(memory.read());
