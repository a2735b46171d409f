import { type Command, Option } from 'commander';
import { AetherError } from '../../common/errors.ts';
import type { Api } from '../../common/operations/client.ts';
import type { Firing, ScheduleSettings } from '../../common/operations/schedules.ts';
import type { ParameterValues } from '../../common/parameters/definition.ts';
import { CONDITIONS } from '../../common/schedules/conditions.ts';
import { connect } from '../connection.ts';
import { resolveId } from '../names.ts';
import { nounCommand } from '../nouns.ts';
import { printAnswer, say, wantsJson } from '../output.ts';
import { type Param, paramOption, valuesOf } from '../params.ts';
import { pollUntil } from '../polling.ts';
import { summarize } from '../summaries.ts';
import { printDiff } from './versions.ts';

interface Settings extends Partial<Omit<ScheduleSettings, 'params'>> {
  param?: Param[];
}

interface CreateOptions extends Settings {
  notebook?: string;
  dashboard?: string;
  task?: string;
  cron: string;
}

const CRON = ['--cron <expression>', 'such as "0 9 * * 1-5"; a sixth field, first, is the second'] as const;

function withSettings(command: Command): Command {
  return command
    .option('--timezone <zone>', 'such as Europe/London; at first UTC')
    .option('--name <name>', 'at first that of what it runs')
    .addOption(paramOption('a value in place of its own'))
    .addOption(new Option('--notify <when>', 'when to report; at first on failure').choices(CONDITIONS))
    .option(
      '--query <name>',
      "the cell or widget to report on; else a notebook's last query, or every widget",
    )
    .option('--emails <addresses>', 'who is mailed the report, with commas between', (text) =>
      text.split(/[\s,;]+/).filter(Boolean),
    )
    .option('--webhook <name>', 'a webhook of yours to post it to')
    .option('--inbox', 'put the report in your Inbox, as at first')
    .option('--no-inbox', 'put no report in your Inbox');
}

export function addScheduleCommands(program: Command): void {
  const schedules = nounCommand(program, 'schedules');
  withSettings(
    schedules
      .command('create')
      .description('Run a notebook, dashboard or saved task at set times, as you')
      .option('--notebook <name>', 'the notebook to run, by name or id')
      .option('--dashboard <name>', 'the dashboard to refresh')
      .option('--task <name>', 'the saved task to launch')
      .requiredOption(...CRON),
  ).action(create);
  withSettings(
    schedules
      .command('update')
      .description('Change the given settings of a schedule; "" takes away its emails, webhook or query')
      .argument('<schedule>', 'name or id')
      .option(...CRON),
  )
    .option('--usual-values', 'drop the values that it had')
    .action(update);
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
  const schedule = await api.schedules.create({
    notebookId,
    dashboardId,
    taskId,
    ...settings,
    params: await valuesFor(api, { notebookId, dashboardId }, param),
  });
  const { id, name, description, timezone, nextAt } = schedule;
  printAnswer(command, wantsJson(command) ? schedule : { id, name, when: description, timezone, nextAt });
}

async function update(
  schedule: string,
  { param = [], usualValues, ...settings }: Settings & { usualValues?: true },
  command: Command,
): Promise<void> {
  const { api } = await connect();
  const {
    id,
    target,
    params: kept,
  } = await api.schedules.get({ id: await resolveId(api, 'schedule', schedule) });
  const params = {
    ...(!usualValues && kept),
    ...(await valuesFor(api, { [`${target.type}Id`]: target.id }, param)),
  };
  const changed = await api.schedules.update({
    id,
    ...settings,
    ...((usualValues || param.length > 0) && { params }),
  });
  printAnswer(command, wantsJson(command) ? changed : summarize('schedules.update', changed));
}

async function valuesFor(
  api: Api,
  { notebookId, dashboardId }: { notebookId?: string | undefined; dashboardId?: string | undefined },
  params: Param[],
): Promise<ParameterValues> {
  if (params.length === 0) return {};
  if (notebookId) return valuesOf(params, (await api.notebooks.get({ id: notebookId })).parameters);
  const dashboard = dashboardId ? await api.dashboards.get({ id: dashboardId }) : undefined;
  return valuesOf(params, dashboard?.published?.variables ?? []);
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
  const steps = ended?.steps.map(({ label, rowCount, resultId, error }) => ({
    label,
    rows: rowCount,
    resultId,
    error: error?.message,
  }));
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
  if (proposedBy) {
    const hook = (await api.webhooks.list({})).items.find((each) => each.id === webhook);
    printAnswer(command, { proposedBy, when: description, timezone, params, notify, emails, webhook: hook });
  }
  printDiff(answer.changes, []);
  say(`To accept: aether schedules accept ${id} ${answer.fingerprint}`);
}
