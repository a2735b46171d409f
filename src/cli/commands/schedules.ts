import { type Command, Option } from 'commander';
import { AetherError } from '../../common/errors.ts';
import type { Api } from '../../common/operations/client.ts';
import type { Firing, ScheduleSettings } from '../../common/operations/schedules.ts';
import { CONDITIONS } from '../../common/schedules/conditions.ts';
import { connect } from '../connection.ts';
import { resolveId } from '../names.ts';
import { nounCommand } from '../nouns.ts';
import { printAnswer, say, wantsJson } from '../output.ts';
import { type Param, paramOption, valuesOf } from '../params.ts';
import { pollUntil } from '../polling.ts';
import { printDiff } from './versions.ts';

interface CreateOptions extends Partial<Omit<ScheduleSettings, 'params'>> {
  notebook?: string;
  dashboard?: string;
  task?: string;
  cron: string;
  param?: Param[];
}

export function addScheduleCommands(program: Command): void {
  const schedules = nounCommand(program, 'schedules');
  schedules
    .command('create')
    .description('Run a notebook, dashboard or saved task at set times, as you')
    .option('--notebook <name>', 'the notebook to run, by name or id')
    .option('--dashboard <name>', 'the dashboard to refresh')
    .option('--task <name>', 'the saved task to launch')
    .requiredOption('--cron <expression>', 'such as "0 9 * * 1-5"; a sixth field, first, is the second')
    .option('--timezone <zone>', 'such as Europe/London; UTC unless given')
    .option('--name <name>', 'that of what it runs, unless given')
    .addOption(paramOption('a value in place of its own'))
    .addOption(new Option('--notify <when>', 'when to report; failure unless given').choices(CONDITIONS))
    .option(
      '--query <name>',
      "the cell or widget to report on; else a notebook's last query, or every widget",
    )
    .option('--emails <addresses>', 'who is mailed the report, with commas between', (text) =>
      text.split(/[\s,]+/),
    )
    .option('--webhook <name>', 'a webhook of yours to post it to')
    .option('--no-inbox', 'put no report in your Inbox')
    .action(create);
  schedules
    .command('run')
    .description('Fire a schedule now, even a paused one')
    .argument('<schedule>', 'name or id')
    .option('--wait', 'wait for its end, and exit 1 unless it succeeded')
    .action(run);
  schedules
    .command('review')
    .description('Show what waits for your acceptance')
    .argument('<schedule>', 'name or id')
    .action(review);
}

async function create(
  { notebook, dashboard, task, param = [], ...settings }: CreateOptions,
  command: Command,
): Promise<void> {
  if ([notebook, dashboard, task].filter(Boolean).length !== 1)
    command.error('error: give one of --notebook, --dashboard and --task');
  const { api } = await connect();
  const notebookId = notebook && (await resolveId(api, 'notebook', notebook));
  const dashboardId = dashboard && (await resolveId(api, 'dashboard', dashboard));
  const taskId = task && (await resolveId(api, 'task', task));
  const definitions = [
    notebookId && param.length > 0 ? (await api.notebooks.get({ id: notebookId })).parameters : [],
    (dashboardId && (await api.dashboards.get({ id: dashboardId })).published?.variables) || [],
  ].flat();
  const schedule = await api.schedules.create({
    notebookId,
    dashboardId,
    taskId,
    ...settings,
    params: valuesOf(param, definitions),
  });
  const { id, name, description, timezone, nextAt } = schedule;
  printAnswer(command, wantsJson(command) ? schedule : { id, name, when: description, timezone, nextAt });
}

function untilEnded(api: Api, id: string, firingId: string): Promise<Firing | undefined> {
  return pollUntil(
    async () => (await api.schedules.history({ id })).items.find((firing) => firing.id === firingId),
    (firing) => firing?.status !== 'running',
  );
}

async function run(schedule: string, { wait }: { wait?: true }, command: Command): Promise<void> {
  const { api } = await connect();
  const id = await resolveId(api, 'schedule', schedule);
  const started = await api.schedules.run({ id });
  const ended = wait && (await untilEnded(api, id, started.id));
  const firing = ended || started;
  const steps = ended?.steps.map(({ label, rowCount, resultId }) => ({ label, rows: rowCount, resultId }));
  const { status, durationMs, runId, error } = firing;
  printAnswer(command, wantsJson(command) ? firing : { id: firing.id, status, durationMs, runId, steps });
  if (error) throw AetherError.fromBody(error);
}

async function review(schedule: string, _: object, command: Command): Promise<void> {
  const { api } = await connect();
  const id = await resolveId(api, 'schedule', schedule);
  const answer = await api.schedules.review({ id });
  if (wantsJson(command)) return printAnswer(command, answer);
  const { proposedBy, description, timezone, params, notify, emails, webhook } = await api.schedules.get({
    id,
  });
  if (answer.changes.length === 0 && !proposedBy) return say('Nothing waits for your acceptance.');
  if (proposedBy)
    printAnswer(command, { proposedBy, when: description, timezone, params, notify, emails, webhook });
  printDiff(answer.changes, []);
  say(`To accept: aether schedules accept ${id} ${answer.fingerprint}`);
}
