// Typing, and the one history that it shares with fixes and ticks.
import { $, onInput } from "./dom.js";
import { afterTyping, draftOf, excerpt } from "./model/draft.js";
import { on } from "./model/events.js";
import { workspace } from "./model/workspaces.js";
import { pasteWholeFile } from "./sources.js";

const area = $("#text");
const TYPING_PAUSE = 1000;
const RUNS = {
  insertText: "typing",
  insertCompositionText: "typing",
  deleteContentBackward: "deleting",
  deleteContentForward: "deleting",
};

function setUpTyping() {
  let [from, to, copied, caret] = [0, 0, null, 0];
  let lastRun, lastTime;
  for (const name of ["copy", "cut", "dragstart"]) {
    area.addEventListener(
      name,
      () => (copied = excerpt(workspace().draft, area.selectionStart, area.selectionEnd)),
    );
  }
  area.addEventListener("beforeinput", (event) => {
    [from, to] = [area.selectionStart, area.selectionEnd];
    const step = { historyUndo: "undo", historyRedo: "redo" }[event.inputType];
    if (!step) return;
    event.preventDefault();
    // The browser has one history for all boxes, and comes here once another's has run out.
    if (document.activeElement === area) workspace()[step]();
  });
  // One insertion of several lines comes in parts, and is one step. So is a run of typing.
  onInput(area, ({ inputType }, isFirstPart) => {
    const space = workspace();
    const draft = afterTyping(space.draft, area.value, from, area.selectionEnd, copied);
    const isWhole =
      inputType === "insertFromPaste" &&
      !(space.draft.text.slice(0, from) + space.draft.text.slice(to)).trim();
    const run = RUNS[inputType];
    const goesOn =
      run && (inputType === "insertCompositionText" || (from === to && from === caret));
    caret = area.selectionEnd;
    if (isWhole && /^\s*user-agent\s*:/im.test(draft.text) && draft.text !== space.draft.text)
      pasteWholeFile(draft);
    else
      space.edit(draft, {
        joins: !isFirstPart || (goesOn && run === lastRun && Date.now() - lastTime < TYPING_PAUSE),
      });
    [lastRun, lastTime] = [run, Date.now()];
  });
}

function onShortcut(event) {
  const isInOtherBox =
    event.target !== area &&
    event.target.matches("textarea, input:not([type=checkbox], [type=radio])");
  if (
    !(event.ctrlKey || event.metaKey) ||
    event.altKey ||
    isInOtherBox ||
    $("dialog[open], main[hidden]")
  )
    return;
  // On a keyboard without Latin letters, the key's place counts.
  const letter = /^[a-z]$/i.test(event.key)
    ? event.key.toLowerCase()
    : event.code.slice(3).toLowerCase();
  const step = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[letter];
  if (!step) return;
  event.preventDefault();
  workspace()[step]();
}

export function setUpEditing() {
  setUpTyping();
  document.addEventListener("keydown", onShortcut);
  $("#undo").onclick = () => workspace().undo();
  $("#redo").onclick = () => workspace().redo();
  $("#revert").onclick = () => workspace().edit(draftOf(workspace().source.robots));
  on("change", () => {
    const { record, isEdited, source } = workspace();
    $("#undo").disabled = record.undos.length === 0;
    $("#redo").disabled = record.redos.length === 0;
    $("#revert").hidden = !isEdited || !(source.robots.base64 || source.live);
    $("#source-label").textContent = record.name;
    document.title = record.version ? `${record.name}: maycrawl` : "maycrawl: robots.txt tester";
  });
}
