import { RoomClient, type RoomClientOptions, type Shared } from '../../src/common/rooms/client.ts';
import { type Person, socketOf } from './people.ts';

/** Joins a room as a browser does. Close `client` when done. */
export async function joinRoom(
  person: Person,
  id: string,
  schemaVersion: number,
  options: Partial<RoomClientOptions> = {},
) {
  const client = new RoomClient({
    connect: () => socketOf(person, `/rooms/${id}`),
    schemaVersion,
    ...options,
  });
  const { shared } = await client.until((state) => state.shared);
  return { client, ...(shared as Shared) };
}
