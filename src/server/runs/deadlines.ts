/** Runs `work` with a signal that aborts when `outer` does, when the time is up, and when the work is over. */
export async function within<Result>(
  ms: number | null,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  outer.throwIfAborted();
  // On Node 20, a timeout signal that only `AbortSignal.any` refers to is collected, and never fires.
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const timer = ms === null ? undefined : setTimeout(abort, ms);
  outer.addEventListener('abort', abort);
  try {
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
    outer.removeEventListener('abort', abort);
    abort();
  }
}
