// What is typed into an element with data-field belongs to the workspace.
import { onInput } from "./dom.js";
import { on } from "./model/events.js";
import { workspace } from "./model/workspaces.js";

export function setUpFields() {
  for (const input of document.querySelectorAll("[data-field]")) {
    const [name, property] = [input.dataset.field, input.type === "checkbox" ? "checked" : "value"];
    let shown;
    onInput(input, () => {
      shown = input[property];
      workspace().setField(name, shown);
    });
    on("change", () => {
      const value = workspace().field(name);
      if (value === shown) return;
      shown = value;
      input[property] = value;
    });
  }
}
