const editors = { ".graphiql-query-editor": "Query", ".graphiql-editor-tool": "Variables", ".result-window": "Result" };

function mend(root: HTMLElement) {
  for (const [editor, label] of Object.entries(editors)) {
    for (const input of root.querySelectorAll(`${editor} textarea:not([aria-label])`)) input.ariaLabel = label;
  }
  for (const scroller of root.querySelectorAll<HTMLElement>('.CodeMirror-scroll[tabindex="-1"]')) scroller.tabIndex = 0;
  // A tab hides the buttons in it from screen readers, so the tabs become a plain list.
  for (const tabs of root.querySelectorAll('[role="tablist"], [role="tab"]')) tabs.removeAttribute("role");
  for (const tab of root.querySelectorAll(".graphiql-tab")) {
    tab.ariaCurrent = String(tab.classList.contains("graphiql-tab-active"));
    if (tab.hasAttribute("aria-selected")) tab.removeAttribute("aria-selected");
  }
}

/** A ref that gives GraphiQL's editors and tabs what screen readers and keyboards need. It has no options for that. */
export function keepAccessible(root: HTMLElement | null) {
  if (!root) return;
  const observer = new MutationObserver(() => mend(root));
  observer.observe(root, { childList: true, subtree: true, attributeFilter: ["aria-selected"] });
  return () => observer.disconnect();
}
