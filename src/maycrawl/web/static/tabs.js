import { emit } from "./state.js";

const tabs = [...document.querySelectorAll('[role="tab"]')];
const nameOf = (tab) => tab.getAttribute("aria-controls");

export function showTab(name) {
  for (const tab of tabs) {
    const isShown = nameOf(tab) === name;
    tab.ariaSelected = `${isShown}`;
    tab.tabIndex = isShown ? 0 : -1;
    document.getElementById(nameOf(tab)).hidden = !isShown;
  }
  emit("tab", name);
}

export function setBadge(name, tone, amount) {
  const badge = document.querySelector(`#tab-${name} .badge`);
  badge.className = `badge ${tone}`;
  badge.textContent = amount || "";
}

export function setUpTabs() {
  tabs.forEach((tab, index) => {
    tab.onclick = () => showTab(nameOf(tab));
    tab.onkeydown = (event) => {
      const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
      if (target === undefined) return;
      event.preventDefault();
      const next = tabs.at(target % tabs.length);
      next.focus();
      next.click();
    };
  });
  showTab("test");
}
