import { isPassing } from "../api/errors";

export interface Connection<Row> {
  nodes: Row[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
  eventCursor?: string;
}

export interface Source<Row> {
  page: (after: string | null, first: number, signal: AbortSignal) => Promise<Connection<Row>>;
  count: (signal: AbortSignal) => Promise<number>;
}

export interface Listing<Row> {
  /** Undefined until the first page is there. */
  rows?: Row[];
  more: boolean;
  total?: number;
  error?: unknown;
  /** That of the first read. */
  eventCursor?: string;
}

interface Page<Row> {
  after: string | null;
  rows: Row[];
  end: string | null;
  generation: number;
}

const firstPageSize = 40;
const pageSize = 100;
const maxPageSize = 1000;
const lookAhead = 150;
const retryAfter = 3000;

/**
 * A list that is read by cursor as far as it is scrolled. After a change it reads only
 * the rows in view again, and forgets those below; those above follow when they come into view.
 */
export class Pager<Row extends { id: string }> {
  listing: Listing<Row> = { more: false };
  /** Where its view was scrolled to. */
  offset = 0;

  private pages: Page<Row>[] = [];
  private view = { first: 0, last: 0 };
  private generation = 0;
  private counted = -1;
  private readonly busy = new Set<string>();
  /** Rows that went while a read was under way, which may still bring them. */
  private readonly gone = new Set<string>();
  private readonly watchers = new Set<() => void>();
  private running?: AbortController;

  constructor(private readonly source: Source<Row>) {}

  readonly watch = (watcher: () => void) => {
    this.watchers.add(watcher);
    if (!this.running) {
      this.running = new AbortController();
      this.listing = { ...this.listing, eventCursor: undefined };
      this.refresh();
    }
    return () => {
      this.watchers.delete(watcher);
      if (this.watchers.size > 0) return;
      this.running?.abort();
      this.running = undefined;
      this.busy.clear();
    };
  };

  /** Says which rows are in view. */
  show(first: number, last: number) {
    this.view = { first, last };
    this.pump();
  }

  scrolledTo(offset: number) {
    this.offset = offset;
  }

  readonly refresh = () => {
    this.generation++;
    this.pump();
  };

  /** Takes rows off at once. */
  drop(ids: string[]) {
    for (const id of ids) this.gone.add(id);
    const { rows = [], total } = this.listing;
    const stays = ({ id }: Row) => !this.gone.has(id);
    const left = rows.filter(stays);
    if (left.length < rows.length) {
      for (const page of this.pages) page.rows = page.rows.filter(stays);
      this.publish({ rows: left, total: total && Math.max(total - rows.length + left.length, 0) });
    }
    this.refresh();
  }

  private publish(change: Partial<Listing<Row>>) {
    this.listing = { ...this.listing, ...change };
    for (const tell of this.watchers) tell();
  }

  private pump() {
    const { generation, pages, view, listing } = this;
    let start = 0;
    const stale = pages.findIndex((page) => {
      const inView = start <= view.last && start + page.rows.length >= view.first;
      if (inView && page.generation < generation) return true;
      start += page.rows.length;
      return false;
    });
    if (stale >= 0) {
      this.run("rows", true, (signal) => this.read(stale, Math.min(view.last - start + pageSize, maxPageSize), signal));
    } else if (!listing.rows || (listing.more && view.last + Math.min(start / 4, lookAhead) > start)) {
      const size = pages.length > 0 ? Math.min(start + pageSize, maxPageSize) : firstPageSize;
      this.run("rows", false, (signal) => this.read(pages.length, size, signal));
    }
    if (this.counted < generation && listing.rows) {
      this.run("count", true, async (signal) => {
        const total = listing.more || pages.length > 1 || stale >= 0 ? await this.source.count(signal) : start;
        signal.throwIfAborted();
        this.counted = generation;
        this.publish({ total, ...(pages.some((page) => page.generation === generation) && { error: undefined }) });
      });
    }
  }

  /** Runs one job of a name at a time. With rest, a stream of changes leaves the server idle for most of the time. */
  private run(name: string, rest: boolean, job: (signal: AbortSignal) => Promise<void>) {
    const signal = this.running?.signal;
    if (!signal || this.busy.has(name)) return;
    this.busy.add(name);
    const [began, generation] = [performance.now(), this.generation];
    const again = (wait: number, worthwhile = true) =>
      setTimeout(() => {
        if (signal.aborted) return;
        this.busy.delete(name);
        if (worthwhile || this.generation > generation) this.pump();
      }, wait);
    job(signal).then(
      () => again(rest ? Math.max(200, 2 * (performance.now() - began)) : 0),
      (error: unknown) => {
        if (signal.aborted) return;
        this.publish({ error });
        again(isPassing(error) ? retryAfter : 0, isPassing(error));
      },
    );
  }

  private async read(index: number, size: number, signal: AbortSignal) {
    const { generation } = this;
    const kept = this.pages.slice(0, index);
    const after = this.pages[index] ? this.pages[index].after : (kept.at(-1)?.end ?? null);
    this.gone.clear();
    const { nodes, pageInfo, eventCursor } = await this.source.page(after, size, signal);
    signal.throwIfAborted();
    const rows = nodes.filter(({ id }) => !this.gone.has(id));
    // A row whose sort value has changed may still stand on an earlier page.
    const fresh = new Set(rows.map(({ id }) => id));
    for (const page of kept) page.rows = page.rows.filter(({ id }) => !fresh.has(id));
    this.pages = [...kept, { after, rows, end: pageInfo.endCursor ?? after, generation }];
    this.publish({
      rows: ([] as Row[]).concat(...this.pages.map((page) => page.rows)),
      more: pageInfo.hasNextPage,
      error: undefined,
      eventCursor: this.listing.eventCursor ?? eventCursor,
    });
  }
}
