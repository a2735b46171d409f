// What an agent's hooks report, as lines of JSON that they add to a file.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { HOOKS_LOG } from '../../common/supervisor/layout.ts';
import { type Attention, causeOf } from './attention.ts';
import { append } from './journal.ts';

const CHECK_MS = 500;

/** The fields are named as in the input of Claude Code's hooks, which those pass on as it is. */
interface Report {
  hook_event_name?: string;
  session_id?: string;
  last_assistant_message?: string;
  message?: string;
  error?: string;
  cost_usd?: number;
}

/** Installs the hooks' files, and gives a function that takes in their latest reports at once. */
export function watchHooks(files: Record<string, string>, attention: Attention): () => void {
  for (const [path, content] of Object.entries({ ...files, [HOOKS_LOG]: '' })) writeFileSync(path, content);
  let taken = 0;
  function catchUp(): void {
    if ((statSync(HOOKS_LOG, { throwIfNoEntry: false })?.size ?? 0) <= taken) return;
    const fresh = readFileSync(HOOKS_LOG).subarray(taken);
    const whole = fresh.subarray(0, fresh.lastIndexOf('\n') + 1);
    taken += whole.length;
    for (const line of whole.toString().split('\n')) {
      try {
        if (line) take(JSON.parse(line), attention);
      } catch (error) {
        console.error(error);
      }
    }
  }
  setInterval(catchUp, CHECK_MS);
  return catchUp;
}

function take(report: Report, attention: Attention): void {
  const { hook_event_name: event, session_id: id, last_assistant_message: said, cost_usd: usd } = report;
  if (id) append({ type: 'conversation', id });
  if (usd) append({ type: 'cost', usd });
  if (event === 'Stop') {
    if (said) append({ type: 'summary', text: said });
    attention.wait('input');
  } else if (event === 'StopFailure') {
    attention.wait(causeOf(`${report.error} ${said}`), said ?? report.error);
  } else if (event === 'Retrying') {
    if (causeOf(`${report.message}`) === 'limit') attention.wait('limit', report.message);
  } else if (event === 'Notification') {
    attention.wait('permission', report.message);
  } else if (event) {
    attention.work();
  }
}
