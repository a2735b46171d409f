// Making and changing a schedule, and accepting what waits.
import { AetherError } from '../../common/errors.ts';
import type { ParsedInputOf } from '../../common/operations/contract.ts';
import type { Schedule, ScheduleReview, scheduleOperations } from '../../common/operations/schedules.ts';
import { MAX_SCHEDULES_A_MEMBER } from '../../common/schedules/limits.ts';
import { nameKey } from '../access/index.ts';
import { findWebhook, requireMailServer } from '../delivery/index.ts';
import { notify, withdraw } from '../inbox/index.ts';
import { type Call, type Caller, digestOf, type Tx } from '../platform/index.ts';
import { pin, revisionColumns } from './following.ts';
import type { Parts } from './parts.ts';
import {
  amend,
  DEFAULT_OPTIONS,
  existingSchedule,
  isAccepted,
  lockSchedule,
  type Options,
  optionsOf,
  type ScheduleRow,
  setNext,
} from './records.ts';
import { findQuery } from './reporting.ts';
import { authorizeRevision } from './rights.ts';
import type { Target } from './targets/target.ts';
import { loadTimetables, nextTimes } from './timetable.ts';

type Verbs = (typeof scheduleOperations)['schedules'];
type CallOf<Verb extends keyof Verbs> = Call<ParsedInputOf<Verbs[Verb]>>;

export function targetOf({
  notebookId,
  dashboardId,
  taskId,
}: CallOf<'create'>['input']): Pick<Schedule['target'], 'id' | 'type'> {
  const given = Object.entries({ notebook: notebookId, dashboard: dashboardId, task: taskId }).filter(
    ([, id]) => id !== undefined,
  );
  const [type, id] = given[0] ?? [];
  if (given.length === 1 && id) return { id, type: type as Schedule['target']['type'] };
  throw new AetherError('invalid_input', 'Give one thing to run: a notebook, a dashboard or a saved task.');
}

/** Checks what has been given against the revision. A query is stored by its id, so that renaming it breaks nothing. */
function withChanges(
  target: Target,
  revision: unknown,
  present: Options,
  changes: Partial<Options>,
): Options {
  if (changes.params) target.checkValues(revision, changes.params);
  const queries = target.queries(revision);
  if (changes.notify === 'rows' && queries.length === 0)
    throw new AetherError('invalid_input', 'notify: there is no query that could return rows.');
  const { query, webhook, ...others } = { ...present, ...changes };
  return {
    ...others,
    webhook: webhook || null,
    query: changes.query ? findQuery(queries, changes.query).id : query || null,
  };
}

/** Throws if a report could not be sent there. A webhook is stored by its id. */
async function withDestinations<Given extends Partial<Options>>(
  { platform }: Parts,
  owner: Caller,
  given: Given,
): Promise<Given> {
  if (given.emails?.length) requireMailServer(platform.config);
  if (!given.webhook) return given;
  return { ...given, webhook: (await findWebhook(platform.store.db, owner, given.webhook)).id };
}

/** What an agent has made, changed or resumed counts as unseen. */
export async function noteAgent(parts: Parts, tx: Tx, { via, userId }: Caller, id: string): Promise<void> {
  if (!via) return;
  await amend(parts, tx, id, { accepted_by: null, proposed_by: via.name });
  const note = `${via.name} set it up for you.`;
  await notify(tx, { userId, resourceId: id, kind: 'schedule_proposed', note }, parts.platform.now());
}

async function refuseTooMany(tx: Tx, { userId, orgId }: Caller): Promise<void> {
  const { count } = await tx
    .selectFrom('resources')
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .where((where) => where.and({ org_id: orgId, type: 'schedule', owner_id: userId, trashed_at: null }))
    .executeTakeFirstOrThrow();
  if (count <= MAX_SCHEDULES_A_MEMBER) return;
  throw new AetherError('conflict', `A member may have ${MAX_SCHEDULES_A_MEMBER} schedules.`, {
    remedy: 'Delete one that you no longer need.',
  });
}

export async function createSchedule(parts: Parts, call: CallOf<'create'>): Promise<string> {
  const { platform, resources, targets } = parts;
  const { caller } = call;
  const input = await withDestinations(parts, caller, call.input);
  const {
    notebookId: _notebook,
    dashboardId: _dashboard,
    taskId: _task,
    name,
    cron,
    timezone,
    ...given
  } = input;
  const { id: target_id, type: target_type } = targetOf(input);
  const target = targets[target_type];
  const [first] = nextTimes((await loadTimetables())(input), platform.now(), 1);
  await authorizeRevision(parts, caller, { target_type, target_id }, await target.present(caller, target_id));

  return target.holding(call, target_id, async (tx, revision) => {
    const options = JSON.stringify(withChanges(target, revision, DEFAULT_OPTIONS, given));
    const { id } = await resources.create(tx, caller, {
      type: 'schedule',
      name: name ?? (await resources.get(tx, caller, target_id)).name,
    });
    await refuseTooMany(tx, caller);
    const columns = { id, target_type, target_id, cron, timezone, options };
    await tx
      .insertInto('schedules')
      .values({ ...columns, ...revisionColumns(revision), is_behind: 0, accepted_by: caller.userId })
      .execute();
    await pin(parts, tx, await existingSchedule(tx, id), revision);
    await setNext(parts, tx, id, first);
    await noteAgent(parts, tx, caller, id);
    call.audit({ targetId: id, [`${target_type}Id`]: target_id, cron });
    return id;
  });
}

export async function updateSchedule(parts: Parts, call: CallOf<'update'>): Promise<void> {
  const { id, name, cron, timezone, ...changes } = await withDestinations(parts, call.caller, call.input);
  const timetableOf = await loadTimetables();
  await call.transact(async (tx) => {
    await lockSchedule(tx, id);
    const row = await existingSchedule(tx, id);
    const times = { cron: cron ?? row.cron, timezone: timezone ?? row.timezone };
    const [next] = nextTimes(timetableOf(times), parts.platform.now(), 1);
    const target = parts.targets[row.target_type];
    const options = JSON.stringify(withChanges(target, JSON.parse(row.revision), optionsOf(row), changes));
    await amend(parts, tx, id, { ...times, options });
    if (name)
      await tx
        .updateTable('resources')
        .set({ name, name_key: nameKey(name) })
        .where('id', '=', id)
        .execute();
    const hasOtherTimes = times.cron !== row.cron || times.timezone !== row.timezone;
    if (hasOtherTimes && row.next_at !== null) await setNext(parts, tx, id, next);
    await noteAgent(parts, tx, call.caller, id);
  });
}

function fingerprintOf({ cron, timezone, options }: ScheduleRow, present: unknown): string {
  return digestOf(JSON.stringify([cron, timezone, options, present])).slice(0, 20);
}

export async function reviewSchedule(
  parts: Parts,
  { input, caller }: CallOf<'review'>,
): Promise<ScheduleReview> {
  const row = await existingSchedule(parts.platform.store.db, input.id);
  const target = parts.targets[row.target_type];
  await parts.gate.standing(caller, row.target_type, row.target_id);
  const present = await target.present(caller, row.target_id);
  const seen = isAccepted(row) ? JSON.parse(row.revision) : null;
  return { fingerprint: fingerprintOf(row, present), changes: await target.compare(caller, seen, present) };
}

export async function acceptSchedule(parts: Parts, call: CallOf<'accept'>): Promise<void> {
  const { input, caller } = call;
  if (caller.via) throw new AetherError('forbidden', 'Only its owner, in person, can accept a schedule.');
  const seen = await existingSchedule(parts.platform.store.db, input.id);
  const target = parts.targets[seen.target_type];
  await parts.gate.standing(caller, seen.target_type, seen.target_id);
  await authorizeRevision(parts, caller, seen, await target.present(caller, seen.target_id));
  await target.holding(call, seen.target_id, async (tx, present) => {
    await lockSchedule(tx, input.id);
    const row = await existingSchedule(tx, input.id);
    if (fingerprintOf(row, present) !== input.fingerprint) {
      throw new AetherError('conflict', 'It has changed since you reviewed it, so nothing was accepted.', {
        remedy: 'Review it again.',
      });
    }
    await pin(parts, tx, row, present);
    await amend(parts, tx, row.id, { accepted_by: caller.userId, proposed_by: null });
    await withdraw(tx, row.id, ['schedule_behind', 'schedule_proposed']);
  });
}
