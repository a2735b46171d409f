export { MOVING, REMOVING } from './impact.ts';
export type { RoomKind } from './kind.ts';
export { renewEpochs } from './log.ts';
export { Rooms } from './rooms.ts';
export { roomMigrations } from './tables.ts';
