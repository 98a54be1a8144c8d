import fc from "fast-check";
import { expect, test } from "vitest";
import { curve, layOut, type Sketch } from "./layout";

const names = ["constructor", "__proto__", "a", "b", "c", "d", "e", "f"];
const size = { width: fc.integer({ min: 0, max: 130 }), height: fc.integer({ min: 0, max: 32 }) };
const sketches: fc.Arbitrary<Sketch> = fc.record({
  boxes: fc.constant(names.map((id, i) => ({ id, width: 176, height: 40 + 8 * i }))),
  arrows: fc.array(fc.record({ from: fc.constantFrom(...names), to: fc.constantFrom(...names), ...size }), { maxLength: 20 }),
});

test("any graph, with loops and double lines, has its boxes apart and all of it within the picture", () => {
  const property = fc.property(sketches, fc.constantFrom("LR", "TB"), (sketch, direction) => {
    const layout = layOut(sketch, direction);
    const boxes = sketch.boxes.map((box, i) => ({ x: NaN, y: NaN, ...layout.boxes[i], ...box }));
    for (const [i, a] of boxes.entries()) {
      for (const b of boxes.slice(0, i)) {
        expect(Math.abs(a.x - b.x) >= (a.width + b.width) / 2 || Math.abs(a.y - b.y) >= (a.height + b.height) / 2).toBe(true);
      }
    }
    for (const { x, y } of [...boxes, ...layout.arrows.flatMap((arrow) => arrow.points)]) {
      expect(x >= 0 && x <= layout.width && y >= 0 && y <= layout.height).toBe(true);
    }
    for (const { points } of layout.arrows) expect(curve(points)).toMatch(/^M[-\d.e LQ]+$/);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});
