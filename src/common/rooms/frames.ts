// The frames of a room's socket. Each is binary: a tag, then its fields in lib0's encoding.
import * as decoding from 'lib0/decoding';
import * as encoding from 'lib0/encoding';
import { AetherError, type ErrorBody } from '../errors.ts';

export const MAX_UPDATE_BYTES = 16 * 2 ** 20;
export const MAX_FRAME_BYTES = MAX_UPDATE_BYTES + 1024;

export type ClientFrame =
  /** `epoch` is empty on a first visit. `clientId` is the Yjs client's, which presence goes by. */
  | { type: 'hello'; schemaVersion: number; epoch: string; clientId: number; stateVector: Uint8Array }
  /** `id` rises from 1 on each socket. */
  | { type: 'update'; id: number; update: Uint8Array }
  /** An awareness state as JSON. */
  | { type: 'presence'; state: string };

export type ServerFrame =
  | { type: 'welcome'; epoch: string; canEdit: boolean; update: Uint8Array }
  /** Sent after a commit: the receiver's updates through `ack` (0 for none) are stored, as is `update` (may be empty). */
  | { type: 'committed'; ack: number; update: Uint8Array }
  | { type: 'presence'; entries: PresenceEntry[] }
  | { type: 'access'; canEdit: boolean }
  /** Nothing that is still unacknowledged was stored. The socket closes next. */
  | { type: 'refused'; error: ErrorBody };

export interface Visitor {
  id: string;
  name: string;
}

export interface PresenceEntry {
  clientId: number;
  /** Set by the server, so nobody can appear as someone else. */
  user: Visitor;
  /** Null when they have left. */
  state: Record<string, unknown> | null;
}

const CLIENT_TAGS = ['hello', 'update', 'presence'] as const;
const SERVER_TAGS = ['welcome', 'committed', 'presence', 'access', 'refused'] as const;

export function encodeClientFrame(frame: ClientFrame): Uint8Array<ArrayBuffer> {
  return encoding.encode((encoder) => {
    encoding.writeUint8(encoder, CLIENT_TAGS.indexOf(frame.type));
    switch (frame.type) {
      case 'hello':
        encoding.writeVarUint(encoder, frame.schemaVersion);
        encoding.writeVarString(encoder, frame.epoch);
        encoding.writeVarUint(encoder, frame.clientId);
        return encoding.writeUint8Array(encoder, frame.stateVector);
      case 'update':
        encoding.writeVarUint(encoder, frame.id);
        return encoding.writeUint8Array(encoder, frame.update);
      case 'presence':
        return encoding.writeVarString(encoder, frame.state);
    }
  });
}

/** Throws `invalid_input` for bytes that are no frame. */
export function decodeClientFrame(bytes: Uint8Array): ClientFrame {
  // lib0 reads a stated length from the whole underlying buffer, which Node shares between sockets. So, a copy.
  const decoder = decoding.createDecoder(new Uint8Array(bytes));
  try {
    switch (CLIENT_TAGS[decoding.readUint8(decoder)]) {
      case 'hello':
        return {
          type: 'hello',
          schemaVersion: decoding.readVarUint(decoder),
          epoch: decoding.readVarString(decoder),
          clientId: decoding.readVarUint(decoder),
          stateVector: decoding.readTailAsUint8Array(decoder),
        };
      case 'update':
        return {
          type: 'update',
          id: decoding.readVarUint(decoder),
          update: decoding.readTailAsUint8Array(decoder),
        };
      case 'presence':
        return { type: 'presence', state: decoding.readVarString(decoder) };
      default:
        throw new RangeError('unknown tag');
    }
  } catch (cause) {
    throw new AetherError('invalid_input', "That is not a frame of a room's protocol.", { cause });
  }
}

export function encodeServerFrame(frame: ServerFrame): Uint8Array {
  return encoding.encode((encoder) => {
    encoding.writeUint8(encoder, SERVER_TAGS.indexOf(frame.type));
    switch (frame.type) {
      case 'welcome':
        encoding.writeVarString(encoder, frame.epoch);
        encoding.writeUint8(encoder, Number(frame.canEdit));
        return encoding.writeUint8Array(encoder, frame.update);
      case 'committed':
        encoding.writeVarUint(encoder, frame.ack);
        return encoding.writeUint8Array(encoder, frame.update);
      case 'presence':
        return encoding.writeVarString(encoder, JSON.stringify(frame.entries));
      case 'access':
        return encoding.writeUint8(encoder, Number(frame.canEdit));
      case 'refused':
        return encoding.writeVarString(encoder, JSON.stringify(frame.error));
    }
  });
}

export function decodeServerFrame(bytes: Uint8Array): ServerFrame {
  const decoder = decoding.createDecoder(bytes);
  switch (SERVER_TAGS[decoding.readUint8(decoder)]) {
    case 'welcome':
      return {
        type: 'welcome',
        epoch: decoding.readVarString(decoder),
        canEdit: decoding.readUint8(decoder) === 1,
        update: decoding.readTailAsUint8Array(decoder),
      };
    case 'committed':
      return {
        type: 'committed',
        ack: decoding.readVarUint(decoder),
        update: decoding.readTailAsUint8Array(decoder),
      };
    case 'presence':
      return { type: 'presence', entries: JSON.parse(decoding.readVarString(decoder)) };
    case 'access':
      return { type: 'access', canEdit: decoding.readUint8(decoder) === 1 };
    case 'refused':
      return { type: 'refused', error: JSON.parse(decoding.readVarString(decoder)) };
    default:
      throw new AetherError('outdated_client', 'The server is newer than this page.', {
        remedy: 'Reload it.',
      });
  }
}
