const CHECK_MS = 5000;
const WORTH_COLLECTING_BYTES = 16 * 1024 * 1024;
/** A process that used less of the processor between two checks is idle. */
const IDLE_MICROSECONDS = 50_000;

/** V8 collects when it allocates, so a supervisor that falls idle after a burst would keep its garbage for hours. */
export function tidyWhenIdle(): void {
  let tidyBytes = 0;
  let usage = process.cpuUsage();
  setInterval(() => {
    const { user, system } = process.cpuUsage(usage);
    usage = process.cpuUsage();
    if (
      user + system > IDLE_MICROSECONDS ||
      process.memoryUsage().heapTotal - tidyBytes < WORTH_COLLECTING_BYTES
    )
      return;
    globalThis.gc?.();
    tidyBytes = process.memoryUsage().heapTotal;
  }, CHECK_MS);
}
