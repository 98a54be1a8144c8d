import { IconAlertTriangle, IconArrowsJoin2, IconBolt, IconCheck, IconHourglass, IconUser, IconUsers } from "@tabler/icons-react";
import { labelOf } from "../locale/words";
import classes from "./Diagram.module.css";
import { type Arrow, metrics, type StepBox, type Terminal } from "./drawing";
import { doerText, type Step } from "./graph";
import type { Point, Track } from "./tracks";

/** A figure on a step. `heat`, from 0 to 1, tints it. */
export interface Note {
  text: string;
  heat: number;
}

function iconOf(step: Step) {
  if (step.standing === "FAILED") return IconAlertTriangle;
  if (step.standing === "WAITING") return IconHourglass;
  if (!step.standing && step.visits > 0) return IconCheck;
  if (step.human) return step.several ? IconUsers : IconUser;
  return step.join ? IconArrowsJoin2 : IconBolt;
}

export function StepShape({ box, at, note }: { box: StepBox; at: Point; note?: Note }) {
  const { step, width, height, title } = box;
  const icon = { Shape: iconOf(step) };
  const baseline = (row: number) => metrics.padding + 12 + row * metrics.row;
  return (
    <g
      className={classes.step}
      transform={`translate(${at.x - width / 2} ${at.y - height / 2})`}
      data-state={step.standing ?? (step.visits > 0 ? "VISITED" : undefined)}
      style={note && ({ "--heat": `${Math.round(note.heat * 42)}%` } as React.CSSProperties)}
    >
      <title>{[labelOf(step), doerText(step), step.description].filter(Boolean).join("\n")}</title>
      <rect width={width} height={height} rx={9} />
      <icon.Shape x={11} y={metrics.padding} size={16} />
      {title.map((row, i) => (
        <text key={i} x={metrics.textLeft} y={baseline(i)} className={classes.title}>
          {row}
        </text>
      ))}
      <text x={metrics.textLeft} y={baseline(title.length)} className={classes.doer}>
        {box.doer}
      </text>
      {note && (
        <text x={metrics.textLeft} y={baseline(title.length + 1)} className={classes.note}>
          {note.text}
        </text>
      )}
      {step.visits > 1 && (
        <text x={19} y={baseline(title.length)} textAnchor="middle" className={classes.doer}>
          {step.visits > 99 ? "99+" : `${step.visits}×`}
        </text>
      )}
    </g>
  );
}

const terminalTitles = { start: "Start", end: "End", stop: "End of all branches", anywhere: "Any step" };

export function TerminalShape({ box: { kind, width, height, reached }, at }: { box: Terminal; at: Point }) {
  return (
    <g className={classes.terminal} transform={`translate(${at.x} ${at.y})`} data-kind={kind} data-taken={reached || undefined}>
      <title>{terminalTitles[kind]}</title>
      <rect x={-width / 2} y={-height / 2} width={width} height={height} rx={height / 2} />
      {kind === "start" && <path d="M-3 -5L5 0L-3 5Z" />}
      {kind === "end" && <circle r={5} />}
      {kind === "stop" && <path d="M-5 -5h10v10h-10Z" />}
      {kind === "anywhere" && (
        <text y={4} textAnchor="middle">
          {terminalTitles[kind]}
        </text>
      )}
    </g>
  );
}

export function ArrowShape({ arrow, route }: { arrow: Arrow; route: Track }) {
  const { line, rows, width, height } = arrow;
  const { path, tip, angle } = route;
  return (
    <g className={classes.arrow} data-kind={line.kind} data-taken={line.taken > 0 || undefined}>
      {arrow.text && <title>{arrow.text}</title>}
      <path className={classes.shaft} d={path} />
      <path d="M0 0L-8 -4L-8 4Z" transform={`translate(${tip.x} ${tip.y}) rotate(${angle})`} />
      {rows.length > 0 && (
        <g transform={`translate(${route.label.x} ${route.label.y - height / 2})`}>
          <rect x={-width / 2} width={width} height={height} rx={4} />
          {rows.map((row, i) => (
            <text key={i} y={(i + 1) * metrics.labelRow - 1} textAnchor="middle">
              {row}
            </text>
          ))}
        </g>
      )}
    </g>
  );
}
