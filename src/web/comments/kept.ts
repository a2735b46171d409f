import { useMe } from '../api/index.ts';
import { createStore, type Store, useStore } from '../ui/index.ts';

const stores = new Map<string, Store<unknown>>();

function read(key: string): unknown {
  return JSON.parse(localStorage.getItem(key) ?? 'null');
}

addEventListener('storage', ({ key }) => {
  if (key) stores.get(key)?.set(read(key));
});

/** A value of this member's that outlives a reload, and that their tabs share. Null when there is none. */
export function useKept<Value>(name: string): [Value | null, Omit<Store<Value | null>, 'subscribe'>] {
  const key = `aether:unsent:${useMe().id}:${name}`;
  if (!stores.has(key)) stores.set(key, createStore(read(key)));
  const store = stores.get(key) as Store<Value | null>;
  const set = (value: Value | null): void => {
    store.set(value);
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  };
  return [useStore(store), { get: store.get, set }];
}
