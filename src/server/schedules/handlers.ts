import { AetherError } from '../../common/errors.ts';
import { DONE } from '../../common/operations/fields.ts';
import { operations } from '../../common/operations/index.ts';
import type { Schedule } from '../../common/operations/schedules.ts';
import {
  type Call,
  type Caller,
  type Handler,
  implement,
  iso,
  MEMBER,
  may,
  type Need,
} from '../platform/index.ts';
import {
  acceptSchedule,
  createSchedule,
  noteAgent,
  reviewSchedule,
  targetOf,
  updateSchedule,
} from './editing.ts';
import { fireNow } from './firing.ts';
import { listFirings, summaryOf } from './history.ts';
import type { Parts } from './parts.ts';
import type { Performer } from './performer.ts';
import { amend, existingSchedule, lockSchedule, resume } from './records.ts';
import { authorizedOwner } from './rights.ts';
import { listSchedules, showSchedule } from './showing.ts';
import { loadTimetables, nextTimes } from './timetable.ts';

const { schedules } = operations;

const PREVIEWED_TIMES = 5;

const mayView = ({ id }: { id: string }): Need => may('view', 'schedule', id);
const mayEdit = ({ id }: { id: string }): Need => may('edit', 'schedule', id);

/** In admin mode an admin can see, pause, stop and delete a schedule, but not decide what runs as its owner. */
function asOwner({
  gate,
  resources,
  platform,
}: Parts): (input: { id: string }, caller: Caller) => Promise<Need> {
  return async ({ id }, caller) => {
    if (!caller.adminMode) return mayEdit({ id });
    await gate.standing(caller, 'schedule', id);
    if ((await resources.get(platform.store.db, caller, id)).owner.id === caller.userId)
      return mayEdit({ id });
    throw new AetherError('forbidden', 'A schedule runs as its owner, so only they may do this.');
  };
}

function shown({ platform }: Parts, { caller, input }: Call<{ id: string }>): Promise<Schedule> {
  return showSchedule(platform.store.db, caller, input.id);
}

export function readingHandlers(parts: Parts): Handler[] {
  const { store, now } = parts.platform;
  return [
    implement(schedules.list, {
      effect: 'read',
      needs: () => MEMBER,
      run: ({ input, caller }) => listSchedules(store.db, caller, input),
    }),
    implement(schedules.get, { effect: 'read', needs: mayView, run: (call) => shown(parts, call) }),
    implement(schedules.history, {
      effect: 'read',
      needs: mayView,
      run: ({ input, caller }) => listFirings(store.db, input.id, caller.userId, input),
    }),
    implement(schedules.review, {
      effect: 'read',
      needs: mayView,
      run: (call) => reviewSchedule(parts, call),
    }),
    implement(schedules.preview, {
      effect: 'read',
      needs: () => MEMBER,
      async run({ input }) {
        const timetable = (await loadTimetables())(input);
        const next = nextTimes(timetable, now(), PREVIEWED_TIMES);
        return { description: timetable.description, next: next.map((time) => iso(time)) };
      },
    }),
  ];
}

export function editingHandlers(parts: Parts): Handler[] {
  return [
    implement(schedules.create, {
      effect: 'write',
      needs(input) {
        const { type, id } = targetOf(input);
        return parts.targets[type].access(id);
      },
      run: async (call) =>
        showSchedule(parts.platform.store.db, call.caller, await createSchedule(parts, call)),
    }),
    implement(schedules.update, {
      effect: 'write',
      needs: asOwner(parts),
      run: (call) => updateSchedule(parts, call).then(() => shown(parts, call)),
    }),
    implement(schedules.accept, {
      effect: 'write',
      needs: asOwner(parts),
      run: (call) => acceptSchedule(parts, call).then(() => shown(parts, call)),
    }),
    implement(schedules.delete, {
      effect: 'destroy',
      needs: ({ id }) => may('delete', 'schedule', id),
      run: (call) => parts.registry.callWithin(call, operations.resources.trash, call.input),
    }),
  ];
}

export function controlHandlers(parts: Parts, performer: Performer): Handler[] {
  const { store, now } = parts.platform;
  return [
    implement(schedules.pause, {
      effect: 'write',
      needs: mayEdit,
      async run(call) {
        await call.transact((tx) => amend(parts, tx, call.input.id, { next_at: null }));
        return shown(parts, call);
      },
    }),
    implement(schedules.resume, {
      effect: 'write',
      needs: asOwner(parts),
      async run(call) {
        const { id } = call.input;
        await authorizedOwner(parts, await existingSchedule(store.db, id));
        const timetableOf = await loadTimetables();
        await call.transact(async (tx) => {
          const row = await lockSchedule(tx, id);
          if (row?.next_at !== null) return;
          await resume(parts, tx, id, nextTimes(timetableOf(row), now(), 1)[0]);
          await noteAgent(parts, tx, call.caller, id);
        });
        return shown(parts, call);
      },
    }),
    implement(schedules.run, {
      effect: 'write',
      needs: asOwner(parts),
      run: async (call) =>
        summaryOf(await fireNow(parts, performer, call, call.input.id), call.caller.userId),
    }),
    implement(schedules.stop, {
      effect: 'write',
      needs: mayEdit,
      run: ({ input: { id }, caller, transact }) =>
        transact(async (tx) => {
          await parts.resources.lockTree(tx, caller.orgId);
          await lockSchedule(tx, id);
          await performer.interrupt(tx, id);
          return DONE;
        }),
    }),
  ];
}
