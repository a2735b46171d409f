import { type Clock, MINUTE } from '../time.ts';
import { type Count, createLocalBus, type SharedState } from './shared-state.ts';

export function openInProcess(now: Clock): SharedState {
  const windows = new Map<string, { total: number; endsAt: number }>();

  const sweeper = setInterval(() => {
    for (const [key, window] of windows) if (window.endsAt <= now()) windows.delete(key);
  }, MINUTE).unref();

  async function add(key: string, amount: number, windowMs: number): Promise<Count> {
    const current = windows.get(key);
    const window = current && current.endsAt > now() ? current : { total: 0, endsAt: now() + windowMs };
    window.total += amount;
    windows.set(key, window);
    return { total: window.total, resetsInMs: window.endsAt - now() };
  }

  return { bus: createLocalBus(), counters: { add }, close: () => clearInterval(sweeper) };
}
