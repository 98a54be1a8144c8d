import { labelOf } from "../locale/words";
import { doerText, type Graph, isEnding, type Line, lineText, type Step } from "./graph";
import type { Sketch } from "./layout";
import type { Size } from "./tracks";

export interface StepBox extends Size {
  id: string;
  step: Step;
  title: string[];
  doer: string;
}

export interface Terminal extends Size {
  id: string;
  kind: "start" | "end" | "stop" | "anywhere";
  reached: boolean;
}

export interface Arrow extends Size {
  from: string;
  to: string;
  line: Line;
  text: string;
  /** The text as far as it fits. */
  rows: string[];
}

export interface Drawing extends Sketch {
  boxes: (StepBox | Terminal)[];
  arrows: Arrow[];
}

/** The measures that the picture and its styles share. */
export const metrics = { boxWidth: 176, textLeft: 36, padding: 10, row: 16, labelRow: 14 };

const fonts = { title: "600 13px", small: "11.5px" };
const ruler = new OffscreenCanvas(0, 0).getContext("2d");

function widthOf(text: string, font: string): number {
  if (!ruler) return 0;
  ruler.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}

/** Breaks text at spaces into at most that many rows, and cuts what does not fit. */
function wrap(text: string, font: string, width: number, most: number): string[] {
  const rows: string[] = [];
  for (const word of text.slice(0, 200).split(" ").filter(Boolean)) {
    const last = rows.at(-1);
    if (last !== undefined && (rows.length === most || widthOf(`${last} ${word}`, font) <= width))
      rows[rows.length - 1] = `${last} ${word}`;
    else rows.push(word);
  }
  return rows.map((row) => {
    if (widthOf(row, font) <= width) return row;
    const letters = Array.from(row);
    while (letters.length > 0 && widthOf(`${letters.join("")}…`, font) > width) letters.pop();
    return `${letters.join("").trimEnd()}…`;
  });
}

/** Gives each step and line its text and size. With `noted`, a step with people has room for a note. */
export function draw({ steps, lines }: Graph, noted: boolean): Drawing {
  const room = metrics.boxWidth - metrics.textLeft - metrics.padding;
  const boxes = new Map<string, StepBox | Terminal>();
  const byName = new Map(steps.map((step) => [step.name, step]));
  const terminal = (id: string, kind: Terminal["kind"], line: Line) => {
    const size = kind === "anywhere" ? { width: 76, height: 26 } : { width: 24, height: 24 };
    const known = boxes.get(id);
    boxes.set(id, { id, kind, ...size, reached: line.taken > 0 || (known !== undefined && "reached" in known && known.reached) });
    return id;
  };
  // Dagre breaks loops by walking from the first box, which must be the start.
  for (const line of lines) if (line.kind === "START") terminal("start", "start", line);
  for (const step of steps) {
    const title = wrap(labelOf(step), fonts.title, room, 3);
    const height = 2 * metrics.padding + metrics.row * (title.length + (noted && step.human ? 2 : 1));
    const id = `step ${step.name}`;
    boxes.set(id, { id, step, title, doer: wrap(doerText(step), fonts.small, room, 1).join(""), width: metrics.boxWidth, height });
  }
  const arrows = lines.map((line) => {
    const source = line.kind === "START" ? "start" : "anywhere";
    const text = lineText(line, byName.get(line.from ?? ""), lines);
    const rows = wrap(text, fonts.small, 124, 2);
    return {
      line,
      text,
      rows,
      from: line.from ? `step ${line.from}` : terminal(source, source, line),
      // Each ending is drawn beside its step, which saves long lines.
      to: isEnding(line.to) ? terminal(`${line.to} ${line.from}`, line.to, line) : `step ${line.to}`,
      width: Math.max(0, ...rows.map((row) => Math.ceil(widthOf(row, fonts.small)) + 10)),
      height: rows.length && rows.length * metrics.labelRow + 4,
    };
  });
  return { boxes: [...boxes.values()], arrows };
}
