// The servers of a shared store, each with a row that it renews. A newcomer that cannot work beside one is refused.
import { setTimeout as sleep } from 'node:timers/promises';
import type { AetherError } from '../../../common/errors.ts';
import { newId } from '../../../common/ids.ts';
import { LEASE_MS } from '../leases.ts';
import type { Log } from '../log.ts';
import type { Counters } from '../shared-state/shared-state.ts';
import type { Store } from '../store/store.ts';
import type { Db, Tables, Tx } from '../store/tables.ts';
import { HOUR } from '../time.ts';
import { conflictBetween, isPredecessor, type Profile } from './conflicts.ts';

const BEAT_MS = 2000;
const LOOK_MS = 250;
/** One renewal may have begun before a restart of Redis lost the server's mark there. */
const BEATS_OF_PROOF = 2;

type Row = Tables['servers'];

interface Parts {
  store: Store;
  counters: Counters;
  log: Log;
}

interface Objection {
  row: Row;
  error: AetherError;
}

export function liveServers(db: Db): Promise<Row[]> {
  return db.selectFrom('servers').selectAll().where('expires_at', '>', Date.now()).execute();
}

/** Returns the function that takes this server off the roll. */
export async function joinRoll(parts: Parts, profile: Profile): Promise<() => Promise<void>> {
  const { store, counters, log } = parts;
  const own = { id: newId(), profile: JSON.stringify(profile), beats: 0 };
  /** Whoever finds this mark uses the same Redis. */
  const mark = (): Promise<unknown> => counters.add(markOf(own.id), 1, HOUR);
  async function write(db: Db): Promise<void> {
    const renewal = { beats: own.beats++, expires_at: Date.now() + LEASE_MS };
    await db
      .insertInto('servers')
      .values({ ...own, ...renewal })
      .onConflict((conflict) => conflict.column('id').doUpdateSet(renewal))
      .execute();
  }

  await mark();
  await untilUnopposed(log, () =>
    // Nothing else uses the store this early, so the transaction may wait for Redis.
    store.transact(async (tx) => {
      await store.lock(tx, 'servers');
      const objections = await objectionsTo(profile, tx, counters);
      if (objections.length === 0) await write(tx);
      return objections;
    }),
  );

  const others = (await liveServers(store.db)).map((row): Profile => JSON.parse(row.profile));
  if (others.some(({ directoryId }) => directoryId !== profile.directoryId))
    log.warn(
      'another server has another data directory, so workspaces, homes and runs work only where they were made',
    );

  let beating: Promise<unknown> | undefined;
  const timer = setInterval(() => {
    beating ??= Promise.allSettled([mark()])
      .then(() => write(store.db))
      .catch((err: unknown) => log.debug({ err }, 'could not renew the row of this server'))
      .finally(() => {
        beating = undefined;
      });
  }, BEAT_MS).unref();
  return async () => {
    clearInterval(timer);
    await beating;
    await store.db.deleteFrom('servers').where('id', '=', own.id).execute();
  };
}

function markOf(id: string): string {
  return `server:${id}`;
}

async function objectionsTo(own: Profile, tx: Tx, counters: Counters): Promise<Objection[]> {
  await tx.deleteFrom('servers').where('expires_at', '<=', Date.now()).execute();
  const objections: Objection[] = [];
  for (const row of await liveServers(tx)) {
    const other: Profile = JSON.parse(row.profile);
    if (isPredecessor(own, other)) {
      await tx.deleteFrom('servers').where('id', '=', row.id).execute();
      continue;
    }
    const { total } = await counters.add(markOf(row.id), 0, HOUR);
    const error = conflictBetween(own, other, total > 0);
    if (error) objections.push({ row, error });
  }
  return objections;
}

/** A row can outlive its server, so an objection stands only once the row has been seen to be renewed. */
async function untilUnopposed(log: Log, tryToJoin: () => Promise<Objection[]>): Promise<void> {
  const firstBeats = new Map<string, number>();
  for (let objections = await tryToJoin(); objections.length > 0; objections = await tryToJoin()) {
    if (firstBeats.size === 0) log.info('waiting to see whether a server with other settings still runs');
    for (const { row, error } of objections) {
      const first = firstBeats.get(row.id) ?? row.beats;
      if (row.beats >= first + BEATS_OF_PROOF) throw error;
      firstBeats.set(row.id, first);
    }
    await sleep(LOOK_MS);
  }
}
