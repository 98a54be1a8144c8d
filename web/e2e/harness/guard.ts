import type { BrowserContext } from "@playwright/test";

/** Collects what no page may do: log an error, break its content security policy, or call another origin. */
export class Guard {
  private readonly seen: string[] = [];
  private readonly expected: RegExp[] = [];
  private readonly origins = new Set<string>();

  /** Lets the test cause console errors that match, such as those of a dropped connection. */
  expectError(pattern: RegExp): void {
    this.expected.push(pattern);
  }

  /** Lets pages go to a server that the test has started. */
  allowOrigin(url: string): void {
    this.origins.add(new URL(url).origin);
  }

  async watch(context: BrowserContext): Promise<void> {
    context.on("weberror", (error) => this.seen.push(`uncaught: ${error.error().stack}`));
    context.on("console", (message) => {
      if (message.type() === "error") this.seen.push(`console: ${message.text()} (${message.location().url})`);
    });
    await context.exposeFunction("reportViolation", (text: string) => this.seen.push(`content security policy: ${text}`));
    await context.addInitScript(`addEventListener("securitypolicyviolation", (event) =>
      reportViolation(event.effectiveDirective + " refused " + event.blockedURI + " in " + event.sourceFile))`);
    await context.route(
      (url) => !this.origins.has(url.origin),
      (route) => {
        this.seen.push(`request to another origin: ${route.request().url()}`);
        return route.abort();
      },
    );
  }

  faults(): string[] {
    return this.seen.filter((fault) => !this.expected.some((pattern) => pattern.test(fault)));
  }
}
