/** The codes of the API, and OFFLINE for a request that got no answer from it. */
export type ErrorCode =
  | "UNAUTHENTICATED"
  | "FORBIDDEN"
  | "NOT_FOUND"
  | "BAD_USER_INPUT"
  | "CONFLICT"
  | "LIMIT_EXCEEDED"
  | "CURSOR_EXPIRED"
  | "UNAVAILABLE"
  | "INTERNAL"
  | "GRAPHQL_VALIDATION_FAILED"
  | "OFFLINE";

export interface WireError {
  message: string;
  extensions?: { code?: unknown; field?: unknown };
}

export class ApiError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    /** The path of the input that was refused, such as `lines[2].amount`. */
    readonly field?: string,
  ) {
    super(message);
  }

  static from({ message, extensions }: WireError): ApiError {
    const field = typeof extensions?.field === "string" ? extensions.field : undefined;
    return new ApiError((extensions?.code ?? "INTERNAL") as ErrorCode, message, field);
  }
}

export const codeOf = (error: unknown): ErrorCode | undefined => (error instanceof ApiError ? error.code : undefined);

/** Whether the same request may succeed a moment later. */
export const isPassing = (error: unknown) => codeOf(error) === "OFFLINE" || codeOf(error) === "UNAVAILABLE";

/** Gives a message of the server its capital and its full stop. */
export function sentence(message: string): string {
  return message.charAt(0).toUpperCase() + message.slice(1) + (/[.!?]$/.test(message) ? "" : ".");
}

export const messageOf = (error: unknown) => sentence(error instanceof Error ? error.message : String(error));

/** An error's message without the name of its field, to show at that field. */
export function messageAtField({ message, field }: { message: string; field?: string | null }): string {
  return sentence(field && message.startsWith(`${field}: `) ? message.slice(field.length + 2) : message);
}
