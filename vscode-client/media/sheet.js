// Draws a sheet. Everything in it enters the page as text, never as markup.
const editor = acquireVsCodeApi();
// By a section's path of titles: whether the user has opened or closed it.
const opened = new Map();

function element(name, className, ...children) {
  const made = document.createElement(name);
  made.className = className;
  made.append(...children);
  return made;
}

/** Text between backticks is code. */
const prose = (text) => text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? element("code", "", part) : part));

function button(title, message) {
  const made = element("button", "", title);
  made.addEventListener("click", (event) => {
    event.preventDefault();
    // A second click must not repeat a command that is still running.
    made.disabled = true;
    editor.postMessage(message);
  });
  return made;
}

function buttons({ place, buttons: offered }) {
  const made = offered.map((one) => button(one.title, { button: one }));
  return element("span", "buttons", ...(place ? [button("Open", { place })] : []), ...made);
}

function diffLine(line) {
  return element("span", { "+": "added", "-": "removed", "@": "note" }[line[0]] ?? "", line);
}

function body(section, key, depth) {
  return [
    ...section.paragraphs.map((text) => element("p", "", ...prose(text))),
    ...(depth === 0 ? [buttons(section)] : []),
    ...(section.diff ? [element("pre", "", ...section.diff.split("\n").map(diffLine))] : []),
    ...section.sections.map((inner) => draw(inner, `${key}\n${inner.title}`, depth + 1)),
  ];
}

function draw(section, key, depth) {
  const title = element("span", "title", ...prose(section.title), " ");
  title.append(element("span", "note", section.note));
  const heading = element("summary", "", title, buttons(section));
  const made = element("details", `depth-${depth}`, heading);
  // A large run has thousands of lines, so a section is filled only once it is open.
  const fill = () => made.open && made.children.length === 1 && made.append(...body(section, key, depth));
  made.open = opened.get(key) ?? !section.folded;
  made.addEventListener("toggle", () => {
    opened.set(key, made.open);
    fill();
  });
  fill();
  return made;
}

window.addEventListener("message", ({ data: { sheet, reveal } }) => {
  if (sheet) {
    const note = element("p", "note", sheet.note);
    document.body.replaceChildren(element("h1", "", sheet.title), note, ...body(sheet, "", 0));
  }
  if (reveal) window.scrollTo(0, 0);
  for (const waiting of document.querySelectorAll("button:disabled")) waiting.disabled = false;
});
editor.postMessage({ ready: true });
