import * as encoding from 'lib0/encoding';
import { type Awareness, applyAwarenessUpdate } from 'y-protocols/awareness';
import type { PresenceEntry, Visitor } from './frames.ts';

/** Feeds what the server says of others into an Awareness, which is what the editors' cursor plugins read. */
export function applyPresence(
  awareness: Awareness,
  entries: PresenceEntry[],
  describe: (visitor: Visitor) => object,
): void {
  const others = entries.filter((entry) => entry.clientId !== awareness.clientID);
  const update = encoding.encode((encoder) => {
    encoding.writeVarUint(encoder, others.length);
    for (const { clientId, user, state } of others) {
      encoding.writeVarUint(encoder, clientId);
      // The server keeps each client's states in order, so every one counts as the next.
      encoding.writeVarUint(encoder, (awareness.meta.get(clientId)?.clock ?? 0) + 1);
      encoding.writeVarString(encoder, JSON.stringify(state && { ...state, user: describe(user) }));
    }
  });
  applyAwarenessUpdate(awareness, update, 'room');
}

/** Everyone else who is in the room, once each however many tabs they have. */
export function visitorsOf(awareness: Awareness): Visitor[] {
  const others = [...awareness.getStates()].filter(([clientId]) => clientId !== awareness.clientID);
  return [...new Map(others.map(([, state]): [string, Visitor] => [state.user.id, state.user])).values()];
}
