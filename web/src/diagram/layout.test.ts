import fc from "fast-check";
import { expect, test } from "vitest";
import { layOut, type Sketch } from "./layout";

const names = ["constructor", "__proto__", "a", "b", "c", "d", "e", "f"];
const size = { width: fc.constantFrom(0, 50, 130), height: fc.constantFrom(0, 18, 32) };
const sketches: fc.Arbitrary<Sketch> = fc.record({
  boxes: fc.constant(names.map((id, i) => ({ id, width: 176, height: 40 + 8 * i }))),
  arrows: fc.array(fc.record({ from: fc.constantFrom(...names), to: fc.constantFrom(...names), ...size }), { maxLength: 20 }),
});

test("any graph, with loops and double lines, has its boxes apart, all within the picture, and each arrow on the edge of its target", () => {
  const property = fc.property(sketches, fc.constantFrom("LR", "TB"), (sketch, direction) => {
    const layout = layOut(sketch, direction);
    const boxes = sketch.boxes.map((box, i) => ({ x: NaN, y: NaN, ...layout.boxes[i], ...box }));
    for (const [i, a] of boxes.entries()) {
      for (const b of boxes.slice(0, i)) {
        expect(Math.abs(a.x - b.x) >= (a.width + b.width) / 2 || Math.abs(a.y - b.y) >= (a.height + b.height) / 2).toBe(true);
      }
    }
    const bends = layout.arrows.flatMap(({ path }) =>
      [...path.matchAll(/[ML](\S+) ([^CL]+)/g)].map(([, x, y]) => ({ x: Number(x), y: Number(y) })),
    );
    for (const point of [...boxes, ...bends]) {
      const [x, y] = [point.x - layout.origin.x, point.y - layout.origin.y];
      expect(x >= 0 && x <= layout.width && y >= 0 && y <= layout.height).toBe(true);
    }
    for (const [i, { path, tip }] of layout.arrows.entries()) {
      const end = boxes.find(({ id }) => id === sketch.arrows[i]?.to);
      expect(path).toMatch(/^M[-\d.e LC]+$/);
      expect(end && Math.max(Math.abs(tip.x - end.x) / end.width, Math.abs(tip.y - end.y) / end.height)).toBeCloseTo(0.5);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
}, 60_000);
