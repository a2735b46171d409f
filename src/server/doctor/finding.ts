export interface Finding {
  name: string;
  /** A warning is something that works, but less well than it could. */
  status: 'ok' | 'warning' | 'failed';
  message: string;
  remedy: string | null;
}

export type Verdict = Omit<Finding, 'name'>;

export function ok(message: string): Verdict {
  return { status: 'ok', message, remedy: null };
}

export function warning(message: string, remedy: string): Verdict {
  return { status: 'warning', message, remedy };
}

export function failed(message: string, remedy: string | undefined): Verdict {
  return { status: 'failed', message, remedy: remedy ?? null };
}
