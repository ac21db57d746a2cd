// Builds elements. Strings always become text, never markup.

export const $ = (selector) => document.querySelector(selector);

/** h("p.quiet", {title: "x", onclick}, "text", child, [more]) */
export function h(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  const hasProperties = content[0]?.constructor === Object;
  for (const [name, value] of Object.entries(hasProperties ? content.shift() : {})) {
    if (name.includes("-") || ["scope", "role"].includes(name)) element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...nodes(content));
  return element;
}

const nodes = (content) => content.flat(Infinity).filter(Boolean);

/** Replaces the children, keeping the keyboard on the element with the same data-key. */
export function fill(parent, ...content) {
  const focused = parent.contains(document.activeElement) && document.activeElement;
  parent.replaceChildren(...nodes(content));
  if (!focused || focused === document.activeElement) return;
  const same = parent.querySelector(`[data-key="${CSS.escape(focused.dataset.key ?? "")}"]`);
  if (same) same.focus({ preventScroll: true });
  else
    focusPanel(
      parent.closest('[role="tabpanel"]') ?? $(".results > [role=tabpanel]:not([hidden])"),
    );
}

/** For when the element that had the keyboard is gone, which would send it to the top of the page. */
export function focusPanel(panel) {
  panel.tabIndex = -1;
  panel.focus({ preventScroll: true });
}

export const number = (value) => Math.round(value).toLocaleString("en");
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const pill = (tone, text) => h(`span.pill.${tone}`, text);
export const message = (tone, text) => h(`p.message.${tone}`, text);
/** What a reply says went wrong. An error means that the result beside it is incomplete. */
export const trouble = ({ errors, warnings }) => [
  errors.map((error) => message("bad", `Incomplete: ${error}`)),
  warnings.map((warning) => message("warn", warning)),
];
/** Where a reply's answer ends, apart from what its errors and warnings say. */
export function notChecked({ not_checked: gaps, errors, warnings }) {
  const unsaid = gaps.filter((gap) => ![...errors, ...warnings].includes(gap.message));
  return unsaid.map((gap) => h("p.quiet", withCode(gap.message)));
}
export const lines = (text) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** Pairs of a name and its content; those without content are left out. */
export const facts = (...pairs) =>
  h(
    "dl.facts",
    pairs.filter(([, value]) => value).map(([name, value]) => [h("dt", name), h("dd", value)]),
  );

export const when = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
export const button = (text, onclick, style = "") =>
  h(`button.${style}`, { type: "button", onclick, "data-key": text }, text);

/** Text with `code` in it. */
export const withCode = (text) =>
  text.split("`").map((part, index) => (index % 2 ? h("code", part) : part));

/** One insertion of many lines fires an event for each. `take` gets the first, and then only the last. */
export function onInput(element, take) {
  let [isFirstPart, timer] = [true, null];
  element.addEventListener("beforeinput", () => (isFirstPart = true));
  element.addEventListener("input", (event) => {
    clearTimeout(timer);
    if (isFirstPart || !event.inputType) take(event, true);
    else timer = setTimeout(() => take(event, false));
    isFirstPart = false;
  });
}

export function saveAs(name, blob) {
  const link = h("a", { download: name, href: URL.createObjectURL(blob) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Excel reads UTF-8 only after a byte order mark. */
export const csvButton = (text, name, csv) =>
  button(text, () => saveAs(name, new Blob(["\ufeff", csv])));

export function onFilesPicked(opener, input, take) {
  opener.onclick = () => input.click();
  input.onchange = () => {
    if (input.files[0]) take(...input.files);
    input.value = "";
  };
}

const LARGEST_UPLOAD = 32 * 1024 * 1024;

export function base64Of(file) {
  return new Promise((resolve, reject) => {
    if (file.size > LARGEST_UPLOAD)
      throw new Error(`${file.name} is larger than the limit of 32 MiB.`);
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.lastIndexOf(",") + 1));
    reader.onerror = () => reject(new Error(`${file.name} could not be read.`));
    reader.readAsDataURL(file);
  });
}
