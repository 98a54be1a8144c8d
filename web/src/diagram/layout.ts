import dagre from "@dagrejs/dagre";
import { type Direction, type Point, type Size, type Track, tracksOf } from "./tracks";

/** The shapes to place. An arrow's size is that of its label. */
export interface Sketch {
  boxes: (Size & { id: string })[];
  arrows: (Size & { from: string; to: string })[];
}

/** The centres of a sketch's boxes and labels, in its order. */
export interface Layout extends Size {
  /** The picture's top left corner. */
  origin: Point;
  boxes: Point[];
  arrows: Track[];
}

export function layOut({ boxes, arrows }: Sketch, direction: Direction): Layout {
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ rankdir: direction, ranksep: 52, nodesep: 24, edgesep: 14 });
  // Dagre writes into the objects that it is given. It keeps keys in objects too, where a name such as "constructor" is taken.
  const places = new Map(boxes.map(({ id, width, height }, i) => [id, { key: `box${i}`, width, height, x: 0, y: 0 }]));
  for (const place of places.values()) graph.setNode(place.key, place);
  const routes = arrows.map(({ from, to, width, height }) => {
    const [start, end] = [places.get(from), places.get(to)];
    if (!start || !end) throw new Error(`the diagram lacks ${from} or ${to}`);
    const placed = { width, height, labelpos: "c", x: 0, y: 0, points: [] as Point[] };
    return { start, end, placed };
  });
  // In this order the first line of a step comes out on top, or on the left.
  for (const [i, { start, end, placed }] of routes.toReversed().entries()) graph.setEdge(start.key, end.key, placed, `arrow${i}`);
  dagre.layout(graph);
  const tracks = tracksOf(
    routes.map(({ start, end, placed }) => ({ start, end, via: placed.points.slice(1, -1), label: placed })),
    direction,
  );
  // Dagre's own size leaves out an arrow that runs along the outside.
  const labels = routes.map(({ placed }, i) => ({ ...placed, ...tracks[i]?.label }));
  const bends = routes.flatMap(({ start, end, placed }) =>
    start === end ? [] : placed.points.map((point) => ({ ...point, width: 0, height: 0 })),
  );
  const shapes = [...places.values(), ...labels, ...bends];
  const [left, right] = extentOf(shapes.map(({ x, width }) => [x, width]));
  const [top, bottom] = extentOf(shapes.map(({ y, height }) => [y, height]));
  return { origin: { x: left, y: top }, width: right - left, height: bottom - top, boxes: [...places.values()], arrows: tracks };
}

const margin = 12;

function extentOf(spans: [centre: number, length: number][]): [number, number] {
  return [
    spans.reduce((least, [centre, length]) => Math.min(least, centre - length / 2), Infinity) - margin,
    spans.reduce((most, [centre, length]) => Math.max(most, centre + length / 2), -Infinity) + margin,
  ];
}

/** How many ranks a sketch has at least: the boxes on the shortest way from its first to its furthest. */
export function depthOf({ boxes, arrows }: Sketch): number {
  const leaving = Map.groupBy(arrows, ({ from }) => from);
  const depths = new Map(boxes.slice(0, 1).map(({ id }) => [id, 1]));
  for (const [id, depth] of depths) for (const { to } of leaving.get(id) ?? []) if (!depths.has(to)) depths.set(to, depth + 1);
  return Math.max(0, ...depths.values());
}
