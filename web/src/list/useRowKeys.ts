import { useHotkeys } from "@mantine/hooks";
import type { Virtualizer } from "@tanstack/react-virtual";
import { useEffect, useRef } from "react";

/** Moves the focus between the links of a list's rows. It returns the handler for their focus events. */
export function useRowKeys(virtualizer: Virtualizer<HTMLDivElement, Element>, toggle: (index: number) => void) {
  // The row that the keys are on. When that goes, the one that takes its place gets the focus.
  const cursor = useRef<{ index: number; element?: Element }>({ index: -1 });
  const focusCursor = () => {
    const index = Math.min(cursor.current.index, virtualizer.options.count - 1);
    virtualizer.scrollElement?.querySelector<HTMLElement>(`[data-index="${String(index)}"] a`)?.focus({ preventScroll: true });
  };
  useEffect(() => {
    const { index, element } = cursor.current;
    if (index >= 0 && (!element || (!element.isConnected && document.activeElement === document.body))) focusCursor();
  });
  const focused = () => Number(document.activeElement?.closest<HTMLElement>("[data-index]")?.dataset.index ?? NaN);
  const move = (by: number) => {
    if (document.querySelector("[role=dialog], [role=menu]")) return;
    const from = isNaN(focused()) ? (virtualizer.range?.startIndex ?? 0) - by : focused();
    cursor.current = { index: Math.max(0, Math.min(from + by, virtualizer.options.count - 1)) };
    virtualizer.scrollToIndex(cursor.current.index);
    focusCursor();
  };
  useHotkeys([
    ["j", () => move(1)],
    ["ArrowDown", () => move(1)],
    ["k", () => move(-1)],
    ["ArrowUp", () => move(-1)],
    ["x", () => toggle(focused())],
  ]);
  return ({ target }: { target: Element }) => {
    cursor.current = target.matches(":focus-visible") && !isNaN(focused()) ? { index: focused(), element: target } : { index: -1 };
  };
}
