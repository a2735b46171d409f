import { EventEmitter } from 'node:events';

/** Hints between servers. A message can be lost, so whoever listens also rechecks the store. */
export interface Bus {
  /** Reaches this server's listeners at once, and the others' soon. Publish after the commit that it tells of. */
  publish(topic: string, message?: string): void;
  /** Returns the function that stops listening. A listener must not throw. */
  subscribe(topic: string, listener: (message: string) => void): () => void;
}

export interface Count {
  total: number;
  resetsInMs: number;
}

/** Counts for rate limits. Each starts again from zero `windowMs` after it was first added to. */
export interface Counters {
  add(key: string, amount: number, windowMs: number): Promise<Count>;
}

/** What all servers of an installation have in common outside the store. */
export interface SharedState {
  bus: Bus;
  counters: Counters;
  close(): void;
}

export function createLocalBus(): Bus & { hasListeners(topic: string): boolean } {
  const emitter = new EventEmitter().setMaxListeners(0);
  return {
    publish: (topic, message = '') => void emitter.emit(topic, message),
    subscribe(topic, listener): () => void {
      emitter.on(topic, listener);
      return () => void emitter.off(topic, listener);
    },
    hasListeners: (topic) => emitter.listenerCount(topic) > 0,
  };
}
