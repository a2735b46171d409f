import * as Y from 'yjs';
import { AetherError } from '../../common/errors.ts';
import { type ClientFrame, decodeClientFrame, encodeServerFrame } from '../../common/rooms/frames.ts';
import type { Connection, Session } from '../platform/index.ts';
import { Pace, UPDATES_A_SECOND } from './pace.ts';
import type { Room } from './room.ts';

const MAX_PRESENCE_LENGTH = 4096;

/** One socket's conversation with a room. Whatever a client sends is checked here before the room sees it. */
export function createSession(
  room: Room,
  connection: Connection,
  release: () => void,
  now: () => number,
): Session {
  const pace = new Pace(now);
  let clientId: number | undefined;
  let canEdit = connection.may('edit');
  let isGone = false;

  function greet(hello: Extract<ClientFrame, { type: 'hello' }>): Promise<void> {
    if (clientId !== undefined) throw new AetherError('invalid_input', 'A socket says hello once.');
    if (hello.schemaVersion !== room.kind.schemaVersion) {
      throw new AetherError(
        'outdated_client',
        'This page is from another release of Aether than the server.',
      );
    }
    parsed('state vector', () => Y.decodeStateVector(hello.stateVector));
    clientId = hello.clientId;
    return room.join(connection, hello, () => isGone);
  }

  function submit(id: number, update: Uint8Array): void {
    if (!pace.admits(update.length)) {
      room.countRefusal(connection);
      // The sender keeps what is not acknowledged, and sends it as one update when it has reconnected.
      throw new AetherError(
        'rate_limited',
        `Edits came faster than ${UPDATES_A_SECOND} a second. Send the rest together.`,
      );
    }
    const refusal = connection.may('edit')
      ? faultIn(update)
      : new AetherError('forbidden', `You may not edit this ${room.kind.type}.`, {
          remedy: 'Ask its owner for access.',
        });
    if (refusal) room.refuse(connection, refusal);
    else room.submit(connection, id, update);
  }

  function appear(json: string): void {
    // Presence is a nicety: an outsized state is left out, and costs its sender nothing else.
    if (clientId === undefined || json.length > MAX_PRESENCE_LENGTH) return;
    const state = { ...parsed('presence state', () => JSON.parse(json)) };
    room.presence.set(connection, {
      clientId,
      state,
      user: { id: connection.caller.userId, name: connection.caller.name },
    });
  }

  return {
    receive(bytes): void | Promise<void> {
      const frame = decodeClientFrame(bytes);
      if (frame.type === 'hello') return greet(frame);
      return frame.type === 'update' ? submit(frame.id, frame.update) : appear(frame.state);
    },
    recheck(): Promise<void> {
      if (canEdit !== connection.may('edit')) {
        canEdit = !canEdit;
        connection.send(encodeServerFrame({ type: 'access', canEdit }));
      }
      return room.recheck();
    },
    closed(): void {
      isGone = true;
      room.leave(connection);
      release();
    },
  };
}

/** Applying a damaged update changes the document before it throws. Decoding it does not. */
function faultIn(update: Uint8Array): AetherError | undefined {
  try {
    Y.decodeUpdate(update);
    return undefined;
  } catch (cause) {
    return new AetherError('edit_refused', 'This edit arrived damaged.', { cause });
  }
}

function parsed<Value>(what: string, parse: () => Value): Value {
  try {
    return parse();
  } catch (cause) {
    throw new AetherError('invalid_input', `That is not a ${what}.`, { cause });
  }
}
