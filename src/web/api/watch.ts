import { useEffect, useEffectEvent } from 'react';
import { type KeptSocket, keepConnected } from './socket.ts';

const LONGEST_HOLD_MS = 400;
/** Past this many changes in quick succession, as when all of a notebook runs, watchers hear of them at a pace. */
const LONGEST_BURST = 6;
const PACE_MS = 200;

const watches = new Map<string, Watch>();

function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** The one socket that all watchers of a path share. */
class Watch {
  readonly listeners = new Set<() => void>();
  lastFrame: string | undefined;
  private readonly socket: KeptSocket;
  private holds = 0;
  private isDue = false;
  private burst = 0;
  private toldAt = 0;

  constructor(private readonly path: `/${string}`) {
    watches.set(path, this);
    this.socket = keepConnected({
      path: () => path,
      onFrame: (frame) => {
        this.lastFrame = frame;
        this.notify();
      },
      onRefused: () => {
        this.close();
        this.notify();
      },
    });
  }

  private notify(): void {
    this.isDue = this.holds > 0;
    if (this.isDue) return;
    for (const listener of this.listeners) listener();
    const now = performance.now();
    this.burst = now - this.toldAt < 2 * PACE_MS ? this.burst + 1 : 0;
    this.toldAt = now;
    if (this.burst >= LONGEST_BURST) void this.hold(pause(PACE_MS));
  }

  async hold(until: Promise<unknown>): Promise<void> {
    this.holds += 1;
    await Promise.race([until, pause(LONGEST_HOLD_MS)]);
    this.holds -= 1;
    if (this.isDue) this.notify();
  }

  close(): void {
    if (watches.get(this.path) === this) watches.delete(this.path);
    this.socket.close();
  }
}

/** For work that touches a resource several times in a moment: its watchers hear of it once, afterwards. */
export function holdWatch(resourceId: string, work: Promise<unknown>): void {
  void watches.get(pathOf(resourceId))?.hold(Promise.allSettled([work]));
}

/**
 * Calls `onChange` when the resource is touched, when access to it is lost, and on each connection, since a
 * change may have come before it.
 */
export function useWatch(resourceId: string | undefined, onChange: () => unknown): void {
  useSignal(resourceId ? pathOf(resourceId) : undefined, () => onChange());
}

function pathOf(resourceId: string): `/${string}` {
  return `/resources/${encodeURIComponent(resourceId)}`;
}

/** Calls `onChange` for each frame of a socket that only says that something has changed, with the latest. */
export function useSignal(path: `/${string}` | undefined, onChange: (frame?: string) => unknown): void {
  const changed = useEffectEvent(onChange);
  useEffect(() => {
    if (!path) return;
    const watch = watches.get(path) ?? new Watch(path);
    const listener = (): unknown => changed(watch.lastFrame);
    watch.listeners.add(listener);
    return () => {
      watch.listeners.delete(listener);
      if (watch.listeners.size === 0) watch.close();
    };
  }, [path]);
}
