// A draft is {base, text, places}: exact bytes from the server, and the editor's text, which may
// have moved on. Drafts are never changed in place.
//
// The editor shows each line end, and each unreadable byte, as a stand-in character. If the file
// has several kinds of these, `places` says of each stand-in which of the base's it is.

const STAND_IN = /[\n\ufffd]/g;
const standIns = (text) => text.match(STAND_IN)?.length ?? 0;

export const NO_FILE = { base64: "", text: "", status: 200 };

export function draftOf(base) {
  const places = base.irregular
    ? Array.from({ length: standIns(base.text) }, (_, place) => place)
    : null;
  return { base, text: base.text, places };
}

export function fileOfText(text) {
  const bytes = Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte));
  return { base64: btoa(bytes.join("")), text, status: 200 };
}

/** As the API takes it. */
export function asFile({ base, text, places }) {
  const isUntouched =
    text === base.text && (!places || places.every((place, index) => place === index));
  return isUntouched
    ? { base64: base.base64, status: base.status }
    : { base64: base.base64, text, places };
}

/** Null if only the server can tell them. It is asked first, and this is for when it is gone. */
export function bytesOf(draft) {
  const old = atob(draft.base.base64);
  if (!asFile(draft).text && draft.text === draft.base.text)
    return Uint8Array.from(old, (letter) => letter.charCodeAt(0));
  if (draft.base.irregular) return null;
  const mark = old.startsWith("\xef\xbb\xbf") ? "\ufeff" : "";
  return new TextEncoder().encode(
    mark + draft.text.replaceAll("\n", old.match(/\r\n?|\n/)?.[0] ?? "\n"),
  );
}

/** Equal for two drafts only if their bytes are. */
export const identity = ({ base, text, places }) => [
  text,
  base.status,
  places && base.base64,
  places?.join(),
];

/** The one stretch that differs. It starts no later than `from`, and in the new text ends no sooner than `to`. */
function splice(old, text, from = Infinity, to = 0) {
  const shorter = Math.min(old.length, text.length);
  let tail = 0;
  while (
    tail < Math.min(shorter, text.length - to) &&
    old[old.length - 1 - tail] === text[text.length - 1 - tail]
  )
    tail++;
  let at = 0;
  while (at < Math.min(shorter - tail, from) && old[at] === text[at]) at++;
  return { at, length: old.length - tail - at, text: text.slice(at, text.length - tail) };
}

export function excerpt({ base, text, places }, start, end) {
  const [first, part] = [standIns(text.slice(0, start)), text.slice(start, end)];
  return { base, text: part, places: places?.slice(first, first + standIns(part)) };
}

/** `from` and `to` are where the edit began and where the caret is now. `copied` is an excerpt. */
export function afterTyping(draft, text, from, to, copied) {
  if (!draft.places) return { ...draft, text };
  const change = splice(draft.text, text, from, to);
  const first = standIns(draft.text.slice(0, change.at));
  const next = first + standIns(draft.text.slice(change.at, change.at + change.length));
  const isPasted = copied?.text === change.text && copied.base === draft.base;
  const inserted = isPasted ? copied.places : Array(standIns(change.text)).fill(-1);
  return {
    ...draft,
    text,
    places: [draft.places.slice(0, first), inserted, draft.places.slice(next)].flat(),
  };
}

/** A step holds only what differs, so that a long file can have a long history. */
export const stepBetween = (from, to) => ({
  ...splice(from.text, to.text),
  base: to.base === from.base ? null : to.base,
  places: to.places,
});

export const afterStep = (draft, { at, length, text, base, places }) => ({
  base: base ?? draft.base,
  text: draft.text.slice(0, at) + text + draft.text.slice(at + length),
  places,
});

export const sizeOf = ({ text, base, places }) =>
  text.length + 3 * (base?.text.length ?? 0) + 4 * (places?.length ?? 0);
