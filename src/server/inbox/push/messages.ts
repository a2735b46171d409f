import type { InboxItem } from '../../../common/operations/inbox.ts';
import type { PushMessage } from '../../../common/operations/push.ts';

interface Wording {
  /** What happened. The title is the name of what it happened to. */
  says: string;
  /** The path of its page, before the id. */
  at: string;
}

/** The kinds of Inbox item that are worth interrupting someone for. A row here is all that a kind needs. */
const PUSHED: Partial<Record<InboxItem['kind'], Wording>> = {
  run_needs_attention: { says: 'Needs you', at: '/runs' },
  chat_waiting: { says: 'Waits for you', at: '/chats' },
  chat_failed: { says: 'Did not finish', at: '/chats' },
  budget_spent: { says: 'Its budget is spent', at: '/workspaces' },
  mission_needs_you: { says: 'Needs you', at: '/missions' },
  schedule_failed: { says: 'Failed', at: '/schedules' },
  schedule_paused: { says: 'Has paused', at: '/schedules' },
  schedule_unsent: { says: 'Its report was not sent', at: '/schedules' },
  schedule_finished: { says: 'Ran', at: '/schedules' },
  run_finished: { says: 'Finished', at: '/runs' },
  run_failed: { says: 'Failed', at: '/runs' },
};

/** With the longest name, this keeps a message within the 4 KB that push services take. */
const MAX_NOTE_LENGTH = 300;

export function isPushed(kind: InboxItem['kind']): boolean {
  return kind in PUSHED;
}

export function pushMessageOf(item: {
  kind: InboxItem['kind'];
  resource_id: string;
  name: string;
  note: string | null;
}): PushMessage | undefined {
  const wording = PUSHED[item.kind];
  if (!wording) return undefined;
  const letters = [...(item.note ?? '')];
  const note = letters.slice(0, MAX_NOTE_LENGTH).join('') + (letters.length > MAX_NOTE_LENGTH ? '…' : '');
  return {
    title: item.name,
    body: note ? `${wording.says}: ${note}` : wording.says,
    path: `${wording.at}/${item.resource_id}`,
  };
}
