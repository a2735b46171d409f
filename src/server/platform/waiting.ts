import type { Bus } from './shared-state/shared-state.ts';

/** The bus is only a hint. */
const RECHECK_MS = 500;

/** Resolves true once `holds`, which is asked at each message on `topic`, or false once `signal` aborts. */
export async function waitUntil(
  bus: Bus,
  topic: string,
  signal: AbortSignal,
  holds: () => Promise<boolean>,
  recheckMs = RECHECK_MS,
): Promise<boolean> {
  let wake = (): void => {};
  const onChange = (): void => wake();
  const unsubscribe = bus.subscribe(topic, onChange);
  const timer = setInterval(onChange, recheckMs);
  signal.addEventListener('abort', onChange);
  try {
    while (!signal.aborted) {
      const changed = new Promise<void>((resolve) => {
        wake = resolve;
      });
      if (await holds()) return true;
      await changed;
    }
    return false;
  } finally {
    unsubscribe();
    clearInterval(timer);
    signal.removeEventListener('abort', onChange);
  }
}
