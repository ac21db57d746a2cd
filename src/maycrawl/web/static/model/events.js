// "change": the workspace on show changed, or another took its place. "switch": the latter alone.
// "audited": its audit came, or failed with null. "tab": a view was picked.
// "kept": whether the browser keeps the work. "reconnected": the server answers again.
// "new release": one has replaced the files that this tab was loaded from.
// "deleted elsewhere": another tab deleted the workspace of this name, which was on show.

const bus = new EventTarget();

export const on = (name, listener) => bus.addEventListener(name, (event) => listener(event.detail));
export const emit = (name, detail) => bus.dispatchEvent(new CustomEvent(name, { detail }));
