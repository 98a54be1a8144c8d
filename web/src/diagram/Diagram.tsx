import { Button, VisuallyHidden } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import { IconZoomIn, IconZoomOut } from "@tabler/icons-react";
import { useEffect, useMemo, useRef, useState } from "react";
import { labelOf } from "../locale/words";
import classes from "./Diagram.module.css";
import { draw, type Drawing } from "./drawing";
import { doerText, type Graph, isEnding, progressText } from "./graph";
import { depthOf, layOut, type Sketch } from "./layout";
import { ArrowShape, type Note, StepShape, TerminalShape } from "./shapes";

/** Text that is shrunk further is hard to read, so the picture scrolls instead. */
const readable = 0.72;
/** More boxes in a row fit no page, so that layout is not tried. */
const mostAcross = 8;

/** Lays a drawing out across if that fits the width, and otherwise downwards. A step forward in an instance moves nothing. */
function useLayout({ boxes, arrows }: Drawing, width: number) {
  const shapes = JSON.stringify({ boxes, arrows }, ["boxes", "arrows", "id", "from", "to", "width", "height"]);
  const sketch = useMemo(() => JSON.parse(shapes) as Sketch, [shapes]);
  const across = useMemo(() => (depthOf(sketch) <= mostAcross ? layOut(sketch, "LR") : undefined), [sketch]);
  const fitting = across && (width === 0 || across.width * 0.85 <= width) ? across : undefined;
  return useMemo(() => fitting ?? layOut(sketch, "TB"), [fitting, sketch]);
}

interface Props {
  graph: Graph;
  /** Whether the graph is an instance's, with a path. */
  path?: boolean;
  notes?: Map<string, Note>;
}

export function Diagram({ graph, path = false, notes }: Props) {
  const { ref, width } = useElementSize<HTMLDivElement>();
  const scroller = useRef<HTMLDivElement>(null);
  const [whole, setWhole] = useState(false);
  const noted = notes !== undefined;
  const drawing = useMemo(() => draw(graph, noted), [graph, noted]);
  const layout = useLayout(drawing, width);
  const { origin } = layout;
  const fitted = Math.min(1, width / layout.width);
  const scale = whole ? fitted : Math.max(fitted, readable);

  const current =
    layout.boxes[
      Math.max(
        0,
        drawing.boxes.findIndex((box) => "step" in box && box.step.standing),
      )
    ];
  useEffect(() => {
    const view = scroller.current;
    if (view && current)
      view.scrollTo((current.x - origin.x) * scale - view.clientWidth / 2, (current.y - origin.y) * scale - view.clientHeight / 2);
  }, [current, origin, scale]);

  const arrows = drawing.arrows.map((arrow, i) => ({ arrow, i, route: layout.arrows[i] }));
  return (
    <div ref={ref} className={classes.diagram} data-path={path || undefined}>
      <div ref={scroller} className={classes.scroller} tabIndex={0} role="group" aria-label="Diagram">
        <svg
          aria-hidden
          width={layout.width * scale}
          height={layout.height * scale}
          viewBox={`${origin.x} ${origin.y} ${layout.width} ${layout.height}`}
        >
          {arrows
            .sort((a, b) => a.arrow.line.taken - b.arrow.line.taken)
            .map(({ arrow, i, route }) => route && <ArrowShape key={i} arrow={arrow} route={route} />)}
          {drawing.boxes.map((box, i) => {
            const at = layout.boxes[i] ?? { x: 0, y: 0 };
            if ("step" in box) return <StepShape key={box.id} box={box} at={at} note={notes?.get(box.step.name)} />;
            return <TerminalShape key={box.id} box={box} at={at} />;
          })}
        </svg>
        <InWords drawing={drawing} graph={graph} path={path} notes={notes} />
      </div>
      <div className={classes.footer}>
        {path && <Legend graph={graph} />}
        {width > 0 && fitted < readable && (
          <Button
            size="compact-xs"
            variant="default"
            ml="auto"
            leftSection={whole ? <IconZoomIn size={14} aria-hidden /> : <IconZoomOut size={14} aria-hidden />}
            onClick={() => setWhole(!whole)}
          >
            {whole ? "Enlarge" : "Fit to width"}
          </Button>
        )}
      </div>
    </div>
  );
}

const legend = { VISITED: "Path taken", ACTIVE: "Current step", WAITING: "Waiting", FAILED: "Failed" };

function Legend({ graph }: { graph: Graph }) {
  return Object.entries(legend)
    .filter(([state]) => state === "VISITED" || graph.steps.some((step) => step.standing === state))
    .map(([state, text]) => (
      <span key={state} aria-hidden className={classes.key} data-state={state}>
        {text}
      </span>
    ));
}

/** All that the picture shows, for a screen reader. */
function InWords({ drawing, graph, path, notes }: Props & { drawing: Drawing }) {
  const labels = new Map(graph.steps.map((step) => [step.name, labelOf(step)]));
  const ways = (from: string | null) =>
    drawing.arrows
      .filter(({ line }) => (line.from ?? null) === from)
      .map(({ line, text }) => {
        const to = isEnding(line.to) ? "the end" : labels.get(line.to);
        return `${line.kind === "START" ? "Begins at" : `${text && `${text}: `}to`} ${to}${line.taken > 0 ? " (taken)" : ""}.`;
      });
  return (
    <VisuallyHidden component="ul">
      <li>{ways(null).join(" ")}</li>
      {graph.steps.map((step) => {
        const facts = [labelOf(step), path && progressText(step), doerText(step), notes?.get(step.name)?.text];
        return <li key={step.name}>{[`${facts.filter(Boolean).join(". ")}.`, ...ways(step.name)].join(" ")}</li>;
      })}
    </VisuallyHidden>
  );
}
