import dagre from "@dagrejs/dagre";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** The shapes to place. An arrow's size is that of its label. */
export interface Sketch {
  boxes: (Size & { id: string })[];
  arrows: (Size & { from: string; to: string })[];
}

/** The centres of a sketch's boxes and labels, in its order. */
export interface Layout extends Size {
  boxes: Point[];
  arrows: { points: Point[]; label: Point }[];
}

export type Direction = "LR" | "TB";

export function layOut({ boxes, arrows }: Sketch, direction: Direction): Layout {
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  const size: Partial<Size> = {};
  graph.setGraph(Object.assign(size, { rankdir: direction, ranksep: 40, nodesep: 24, edgesep: 14, marginx: 12, marginy: 12 }));
  // Dagre keeps ids as the keys of objects, where a name such as "constructor" is taken.
  const keys = new Map(boxes.map(({ id }, i) => [id, `box${i}`]));
  const key = (id: string) => keys.get(id) ?? "";
  // It writes each place into the object that it was given.
  const places = boxes.map(({ id, width, height }) => {
    const place = { width, height, x: 0, y: 0 };
    graph.setNode(key(id), place);
    return place;
  });
  const routes = arrows.map(({ from, to, width, height }, i) => {
    const route = { width, height, labelpos: "c", x: 0, y: 0, points: [] as Point[] };
    graph.setEdge(key(from), key(to), route, `arrow${i}`);
    return route;
  });
  dagre.layout(graph);
  return {
    width: size.width ?? 0,
    height: size.height ?? 0,
    boxes: places,
    arrows: routes.map(({ points, x, y }) => ({ points, label: { x, y } })),
  };
}

/** An SVG path through the points, with its corners rounded. */
export function curve(points: Point[]): string {
  const radius = 22;
  const towards = (from: Point, to: Point) => {
    const share = Math.min(0.5, radius / Math.hypot(to.x - from.x, to.y - from.y));
    return `${from.x + (to.x - from.x) * share} ${from.y + (to.y - from.y) * share}`;
  };
  return points
    .map((point, i) => {
      const [before, after] = [points[i - 1], points[i + 1]];
      const at = `${point.x} ${point.y}`;
      if (!before) return `M${at}`;
      return after ? `L${towards(point, before)}Q${at} ${towards(point, after)}` : `L${at}`;
    })
    .join("");
}
