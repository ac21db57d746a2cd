// Work that was begun before a site or file was opened follows the user there, or is named.
import { button, count, lines } from "./dom.js";
import { remove } from "./model/workspaces.js";
import { dismissButton, notify } from "./notices.js";

function inputsOf(space) {
  const { list, logs, crawl } = space.record;
  const typed = lines(space.field("urls")).length;
  return [
    typed > 0 && count(typed, "typed URL"),
    list && `the URLs from ${list.name}`,
    logs.length > 0 && count(logs.length, "log"),
    crawl && "a crawl",
  ].filter(Boolean);
}

const inWords = (parts) => new Intl.ListFormat("en-GB").format(parts);

/** `from` is deleted only if nothing of it would be lost. Returns a sentence on what stays there. */
export function moveInputs(from, to, mayDelete) {
  const isAllTaken = to.takeInputsOf(from);
  if (isAllTaken && mayDelete) remove(from.record);
  return isAllTaken
    ? ""
    : `The upload or crawl that is here was not replaced, so ${from.record.name} keeps its own.`;
}

/** From a workspace that has no text. Returns what to tell the user. */
export function bringAlong(former, space) {
  const inputs = former !== space && former.isBlank ? inputsOf(former) : [];
  if (inputs.length === 0) return [];
  return [`What you had entered came along: ${inWords(inputs)}.`, moveInputs(former, space, true)];
}

/** A file that belongs to no site may be this site's draft, and only the user knows. */
export function offerToBring(former, space, told) {
  if (former === space || former.source.site || former.isBlank) return false;
  const held = inWords(["your draft", ...inputsOf(former)]);
  const bring = () => {
    space.edit(former.draft);
    notify("plain", `It is now the draft of ${space.record.name}. ${moveInputs(former, space)}`);
  };
  const words = [...told, `The workspace ${former.record.name} keeps ${held}.`].join(" ");
  notify("plain", words, button("Bring it all here", bring), dismissButton());
  return true;
}
