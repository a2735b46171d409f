// Vitest's timeouts need an event loop that turns, and loading a file has none. So a thread watches each worker.
import { Worker } from 'node:worker_threads';

const watcher = new Worker(new URL('./watchdog-thread.js', import.meta.url), { execArgv: [] });
watcher.unref();

/** Ends this process unless something else is watched within `limitMs`. */
export function watch(test: string, limitMs: number) {
  watcher.postMessage({ test, limitMs });
}
