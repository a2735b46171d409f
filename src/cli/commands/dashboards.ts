import { type Command, Option } from 'commander';
import { AetherError } from '../../common/errors.ts';
import type { Api } from '../../common/operations/client.ts';
import type { VariableValues } from '../../common/operations/dashboards.ts';
import { connect } from '../connection.ts';
import { resolveId } from '../names.ts';
import { nounCommand } from '../nouns.ts';
import { outcomeOf, printAnswer, wantsJson } from '../output.ts';
import { type Param, paramOption, valuesOf } from '../params.ts';
import { FORMATS, type QueryOptions } from './queries-options.ts';

interface Choices {
  param?: Param[];
  draft?: boolean;
}

type ExecuteOptions = Choices & Pick<QueryOptions, 'format' | 'output' | 'raw'> & { refresh?: boolean };

export function addDashboardCommands(program: Command): void {
  const command = (verb: string, description: string): Command =>
    nounCommand(program, 'dashboards')
      .command(verb)
      .description(description)
      .argument('<dashboard>', 'name or id')
      .addOption(paramOption("a variable's value, or __all__"))
      .option('--draft', 'use the draft, and not what is published');
  command('execute', 'Run one widget and print all its rows')
    .argument('<widget>', 'title or id')
    .addOption(
      new Option('--format <format>', 'table unless --output or --json says otherwise').choices(FORMATS),
    )
    .option('-o, --output <path>', 'write to a file, not to the standard output')
    .option('--raw', "in CSV, put no ' before text that a spreadsheet would run")
    .option('--refresh', 'pass over the cache')
    .action(execute);
  command('refresh', 'Run every widget anew. Exits 1 unless all succeed').action(refresh);
}

async function target(
  api: Api,
  dashboard: string,
  { param, draft }: Choices,
): Promise<{ id: string; draft: boolean | undefined; values: VariableValues }> {
  const id = await resolveId(api, 'dashboard', dashboard);
  const shown = param && (await api.dashboards.get({ id }))[draft ? 'draft' : 'published'];
  return { id, draft, values: valuesOf(param ?? [], shown?.variables ?? []) };
}

async function execute(
  dashboard: string,
  widgetId: string,
  options: ExecuteOptions,
  command: Command,
): Promise<void> {
  const { formatOf, runAndPrint } = await import('./queries-run.ts');
  await runAndPrint(
    async ({ api, signal }) => {
      const input = { ...(await target(api, dashboard, options)), widgetId, refresh: options.refresh };
      return api.dashboards.execute(input, { signal });
    },
    formatOf(command, options),
    options,
  );
}

async function refresh(dashboard: string, options: Choices, command: Command): Promise<void> {
  const { api } = await connect();
  const { items } = await api.dashboards.refresh(await target(api, dashboard, options));
  const lines = items.map(({ widgetId, title, result, error }) => ({
    widget: title || widgetId,
    outcome: result ? outcomeOf(result) : error?.message,
  }));
  printAnswer(command, { items: wantsJson(command) ? items : lines });
  const failures = items.filter(({ error }) => error).length;
  if (failures > 0) throw new AetherError('query_failed', `${failures} of ${items.length} widgets failed.`);
}
