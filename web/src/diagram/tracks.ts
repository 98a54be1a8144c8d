// Smooth arrows between boxes that stand in ranks. The sums are for ranks that go down; for those that go across, x and y swap.

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Direction = "LR" | "TB";

type Box = Point & Size;

/** An arrow with a point in each rank that it passes. */
export interface Route {
  start: Box;
  end: Box;
  via: Point[];
  label: Box;
}

export interface Track {
  /** For an SVG path. */
  path: string;
  tip: Point;
  /** Where the tip points, in degrees. */
  angle: number;
  label: Point;
}

const head = 8;
const portGap = 24;

export function tracksOf(routes: Route[], direction: Direction): Track[] {
  const turn = (p: Point): Point => (direction === "TB" ? p : { x: p.y, y: p.x });
  const upright = (b: Box): Box => (direction === "TB" ? b : { ...turn(b), width: b.height, height: b.width });
  const text = (p: Point) => `${turn(p).x} ${turn(p).y}`;

  // The arrows at one side of a box share it, in the order in which they go on.
  const sides = new Map<string, number[]>();
  const portOf = (box: Box, towards: Point) => {
    const side = Math.sign(towards.y - box.y);
    const key = `${box.x} ${box.y} ${side}`;
    const all = sides.get(key) ?? [];
    const own = all.push(towards.x) - 1;
    sides.set(key, all);
    return (): Point => {
      const place = all.filter((x, i) => x < towards.x || (x === towards.x && i < own)).length;
      const gap = Math.min(portGap, box.width / (all.length + 1));
      return { x: box.x + (place - (all.length - 1) / 2) * gap, y: box.y + (side * box.height) / 2 };
    };
  };

  // An arrow passes a rank straight, so that it cuts no box or label there.
  const reach = new Map<number, number>();
  for (const { y, height } of routes.flatMap(({ start, end, label }) => [start, end, label].map(upright)))
    reach.set(y, Math.max(reach.get(y) ?? 0, height / 2));

  const planned = routes.map((route) => {
    const [start, end, via] = [upright(route.start), upright(route.end), route.via.map(turn)];
    const ports = route.start === route.end ? undefined : { from: portOf(start, via[0] ?? end), to: portOf(end, via.at(-1) ?? start) };
    return { start, end, via, ports, label: upright(route.label) };
  });

  return planned.map(({ start, end, via, ports, label }) => {
    if (!ports) {
      const x = start.x + start.width / 2;
      const [out, back, far] = [start.y - 10, start.y + 10, x + 34];
      const curve = [
        { x: far, y: out - 8 },
        { x: far, y: back + 8 },
        { x: x + head, y: back },
      ]
        .map(text)
        .join(" ");
      const beside = { x: x + 28 + label.width / 2, y: start.y };
      return {
        path: `M${text({ x, y: out })}C${curve}`,
        tip: turn({ x, y: back }),
        angle: direction === "TB" ? 180 : -90,
        label: turn(beside),
      };
    }
    const sense = Math.sign(end.y - start.y);
    const tip = ports.to();
    const passes = via.map((p) => ({ ...p, half: reach.get(p.y) ?? 0 }));
    let at = ports.from();
    let path = `M${text(at)}`;
    for (const { x, y, half } of [...passes, { x: tip.x, y: tip.y - sense * head, half: 0 }]) {
      const entry = { x, y: y - sense * half };
      const middle = (at.y + entry.y) / 2;
      path += `C${text({ x: at.x, y: middle })} ${text({ x, y: middle })} ${text(entry)}`;
      at = { x, y: y + sense * half };
      path += `L${text(at)}`;
    }
    return { path, tip: turn(tip), angle: direction === "TB" ? 90 * sense : 90 - 90 * sense, label: turn(label) };
  });
}
