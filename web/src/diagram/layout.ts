import dagre from "@dagrejs/dagre";
import { type Direction, type Point, type Size, type Track, tracksOf } from "./tracks";

/** The shapes to place. An arrow's size is that of its label. */
export interface Sketch {
  boxes: (Size & { id: string })[];
  arrows: (Size & { from: string; to: string })[];
}

/** The centres of a sketch's boxes and labels, in its order. */
export interface Layout extends Size {
  boxes: Point[];
  arrows: Track[];
}

export function layOut({ boxes, arrows }: Sketch, direction: Direction): Layout {
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  const size: Partial<Size> = {};
  graph.setGraph(Object.assign(size, { rankdir: direction, ranksep: 48, nodesep: 24, edgesep: 14, marginx: 12, marginy: 12 }));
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
  return { width: size.width ?? 0, height: size.height ?? 0, boxes: [...places.values()], arrows: tracks };
}

/** How many ranks a sketch has at least: the boxes on the shortest way from its first to its furthest. */
export function depthOf({ boxes, arrows }: Sketch): number {
  const leaving = Map.groupBy(arrows, ({ from }) => from);
  const depths = new Map(boxes.slice(0, 1).map(({ id }) => [id, 1]));
  for (const [id, depth] of depths) for (const { to } of leaving.get(id) ?? []) if (!depths.has(to)) depths.set(to, depth + 1);
  return Math.max(0, ...depths.values());
}
