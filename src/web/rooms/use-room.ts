import { useEffect, useState, useSyncExternalStore } from 'react';
import { RoomClient, type RoomState } from '../../common/rooms/client.ts';
import type { Visitor } from '../../common/rooms/frames.ts';
import { socketUrl, useMe } from '../api/index.ts';
import { presenceToken } from '../ui/index.ts';
import { browserOutbox } from './outbox.ts';

/** How long a page that has been left goes on trying to deliver its last edits. After that they wait in the outbox. */
const PARTING_MS = 60_000;

/** `user` in each awareness state. The colours are CSS values, under the names that the editors' plugins read. */
export interface CursorOwner extends Visitor {
  color: string;
  colorLight: string;
}

function cursorOwner(visitor: Visitor): CursorOwner {
  const color = `var(${presenceToken(visitor.id)})`;
  return { ...visitor, color, colorLight: `color-mix(in srgb, ${color} 22%, transparent)` };
}

/** A client for as long as the component is mounted; undefined on the first render. */
export function useRoomClient(id: string, schemaVersion: number): RoomClient | undefined {
  const { id: memberId } = useMe();
  const [client, setClient] = useState<RoomClient>();
  useEffect(() => {
    const joined = new RoomClient({
      connect: () => new WebSocket(socketUrl(`/rooms/${encodeURIComponent(id)}`)),
      schemaVersion,
      outbox: browserOutbox(memberId, id),
      describeVisitor: cursorOwner,
    });
    setClient(joined);
    return () => {
      const patience = new Promise((resolve) => setTimeout(resolve, PARTING_MS));
      void Promise.race([Promise.allSettled([joined.whenSaved()]), patience]).then(() => joined.close());
      setClient(undefined);
    };
  }, [id, schemaVersion, memberId]);
  return client;
}

/** One part of a client's state, so that a keystroke, which changes `saved`, redraws only what shows that. */
export function useRoomState<Key extends keyof RoomState>(client: RoomClient, key: Key): RoomState[Key] {
  return useSyncExternalStore(client.subscribe, () => client.getState()[key]);
}
