import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { ApiError } from "../api/errors";
import { Pager } from "./pager";

afterEach(() => void vi.useRealTimers());

const step = fc.record({
  kind: fc.constantFrom("add", "remove", "move", "scroll", "fail"),
  a: fc.nat(999),
  b: fc.nat(99_999),
  wait: fc.nat(60),
});

test("whatever changes while it reads, the list comes to be that of the server", async () => {
  vi.useFakeTimers();
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 30 }), async (steps) => {
      let made = 0;
      const row = (rank: number) => ({ id: String(++made), rank: rank + made / 10_000 });
      let stored = Array.from({ length: 700 }, (_, i) => row(i * 100));
      let failures = 0;
      const slowly = async <T>(answer: T) => {
        await new Promise((resolve) => setTimeout(resolve, 40));
        if (failures > 0 && failures--) throw new ApiError("OFFLINE", "no answer");
        return answer;
      };
      const pager = new Pager({
        count: () => slowly(stored.length),
        page: (after, first) => {
          const rest = stored.filter(({ rank }) => after === null || rank > Number(after));
          const nodes = rest.slice(0, first);
          return slowly({ nodes, pageInfo: { hasNextPage: rest.length > first, endCursor: nodes.at(-1)?.rank.toString() ?? null } });
        },
      });
      const stop = pager.watch(() => {
        const ids = pager.listing.rows?.map(({ id }) => id) ?? [];
        expect(new Set(ids).size).toBe(ids.length);
      });

      for (const { kind, a, b, wait } of steps) {
        const chosen = stored[a % stored.length] as (typeof stored)[number];
        const first = a % (pager.listing.rows?.length ?? 1);
        if (kind === "scroll") pager.show(first, first + 20);
        else if (kind === "fail") failures++;
        else {
          if (kind !== "add") stored = stored.filter((other) => other !== chosen);
          if (kind !== "remove")
            stored = [...stored, kind === "add" ? row(b) : { ...row(b), id: chosen.id }].sort((x, y) => x.rank - y.rank);
          if (kind === "remove") pager.drop([chosen.id]);
          else pager.refresh();
        }
        await vi.advanceTimersByTimeAsync(wait);
      }

      await vi.runAllTimersAsync();
      for (let first = 0; first < stored.length; first += 20) {
        pager.show(first, first + 20);
        await vi.runAllTimersAsync();
      }
      expect(pager.listing).toMatchObject({ rows: stored, total: stored.length, more: false, error: undefined });
      stop();
    }),
    { seed: 1, numRuns: 60 },
  );
}, 60_000);
