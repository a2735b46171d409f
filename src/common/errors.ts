/** Every code that the API can answer with, and its HTTP status. Codes are stable: scripts match on them. */
export const ERROR_STATUS = {
  invalid_input: 400,
  malformed_json: 400,
  unauthenticated: 401,
  invalid_credentials: 401,
  forbidden: 403,
  cross_origin: 403,
  address_refused: 403,
  not_found: 404,
  method_not_allowed: 405,
  conflict: 409,
  cancelled: 409,
  outdated_client: 409,
  link_expired: 410,
  too_large: 413,
  unsupported_media_type: 415,
  unreadable_file: 422,
  query_failed: 422,
  connection_failed: 422,
  timed_out: 422,
  edit_refused: 422,
  git_failed: 422,
  rate_limited: 429,
  internal: 500,
  bad_config: 500,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

/** An error as it travels: in an HTTP body under `error`, in a socket frame, or between processes. */
export interface ErrorBody {
  code: ErrorCode;
  message: string;
  remedy?: string;
  details?: Record<string, unknown>;
}

interface ErrorExtras extends Pick<ErrorBody, 'remedy' | 'details'> {
  cause?: unknown;
}

/** The one error type. `message` names the cause, and `remedy` says what to do about it. */
export class AetherError extends Error {
  override readonly name = 'AetherError';
  readonly code: ErrorCode;
  readonly remedy: string | undefined;
  readonly details: Record<string, unknown> | undefined;

  constructor(code: ErrorCode, message: string, extras: ErrorExtras = {}) {
    super(message, { cause: extras.cause });
    this.code = code;
    this.remedy = extras.remedy;
    this.details = extras.details;
  }

  static fromBody(body: ErrorBody): AetherError {
    return new AetherError(body.code, body.message, body);
  }

  get status(): number {
    return ERROR_STATUS[this.code];
  }

  toJSON(): ErrorBody {
    return { code: this.code, message: this.message, remedy: this.remedy, details: this.details };
  }
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is AetherError {
  return error instanceof AetherError && codes.includes(error.code);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The answer both for what does not exist and for what the caller may not view. */
export function notFound(what: string): AetherError {
  return new AetherError('not_found', `There is no such ${what}, or you do not have access to it.`, {
    remedy: 'Check the id, or ask its owner to share it with you.',
  });
}
