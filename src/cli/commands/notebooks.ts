import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { AetherError } from '../../common/errors.ts';
import type { Api } from '../../common/operations/client.ts';
import type { CellOutput } from '../../common/operations/notebooks.ts';
import { connect } from '../connection.ts';
import { uploadOf } from '../input.ts';
import { resolveId } from '../names.ts';
import { nounCommand } from '../nouns.ts';
import { outcomeOf, printAnswer, printable, say, wantsJson } from '../output.ts';
import { type Param, paramOption, valuesOf } from '../params.ts';

const FIRST_POLL_MS = 25;
const LONGEST_POLL_MS = 1000;

export function addNotebookCommands(program: Command): void {
  const notebooks = nounCommand(program, 'notebooks');
  notebooks
    .command('run')
    .description('Run cells on the server and wait for them. Exits 1 unless all succeed; Ctrl-C stops them')
    .argument('<notebook>', 'name or id')
    .argument('[cells...]', 'names or ids; all unless given')
    .addOption(paramOption('a value for this run alone'))
    .action((notebook: string, cells: string[], { param = [] }: { param?: Param[] }, command: Command) =>
      run(command, notebook, cells, param),
    );
  notebooks
    .command('import')
    .description('Make a notebook from a Jupyter notebook or a Markdown file')
    .argument('<file>', 'an .ipynb or .md file; - for the standard input')
    .option('--name <name>', 'taken from the file unless given')
    .option('--folder <name>', 'your home folder unless given')
    .option('--connector <name>', 'for cells that name none; DuckDB unless given')
    .action(importFile);
}

async function run(command: Command, notebook: string, cellNames: string[], params: Param[]): Promise<void> {
  const { api } = await connect();
  const id = await resolveId(api, 'notebook', notebook);
  const { cells, parameters } = await api.notebooks.get({ id });
  const started = await api.notebooks.run({
    id,
    cellIds: cellNames.length > 0 ? cellNames : undefined,
    params: valuesOf(params, parameters),
    wait: false,
  });
  const cellIds = started.items.map(({ cellId }) => cellId);
  const outputs = cellIds.length > 0 ? await untilEnded(api, id, cellIds) : [];

  const items = outputs.map(({ cellId, state, result, error }) => {
    const index = cells.findIndex((cell) => cell.id === cellId);
    return {
      cell: index + 1,
      name: cells[index]?.name,
      state,
      outcome: state === 'succeeded' && result ? outcomeOf(result) : error?.message,
    };
  });
  printAnswer(command, { items: wantsJson(command) ? outputs : items });
  const failures = cellIds.length - outputs.filter(({ state }) => state === 'succeeded').length;
  if (failures > 0) {
    throw new AetherError('query_failed', `${failures} of ${cellIds.length} cells did not succeed.`, {
      remedy: outputs.find(({ error }) => error?.remedy)?.error?.remedy,
    });
  }
}

/** Asks again and again, since one request that waited would be cut off by a proxy long before a slow query ended. */
async function untilEnded(api: Api, id: string, cellIds: string[]): Promise<CellOutput[]> {
  const interruption = new AbortController();
  process.once('SIGINT', () => interruption.abort());
  for (let pause = FIRST_POLL_MS; ; pause = Math.min(pause * 1.5, LONGEST_POLL_MS)) {
    const outputs = (await api.notebooks.outputs({ id })).items.filter(({ cellId }) =>
      cellIds.includes(cellId),
    );
    const live = outputs.filter(({ state }) => state === 'queued' || state === 'running');
    if (live.length === 0) return outputs;
    if (interruption.signal.aborted)
      await api.notebooks.cancel({ id, cellIds: live.map(({ cellId }) => cellId) });
    await sleep(pause);
  }
}

interface ImportOptions {
  name?: string;
  folder?: string;
  connector?: string;
}

async function importFile(
  file: string,
  { name, folder, connector }: ImportOptions,
  command: Command,
): Promise<void> {
  const { api } = await connect();
  const input = {
    filename: file === '-' ? undefined : basename(file),
    name,
    folderId: folder && (await resolveId(api, 'folder', folder)),
    connectorId: connector && (await resolveId(api, 'connector', connector)),
  };
  const notebook = await api.notebooks.import(input, { body: await uploadOf(file) });
  for (const note of notebook.notes) say(printable(note));
  printAnswer(
    command,
    wantsJson(command) ? notebook : { id: notebook.id, name: notebook.name, cells: notebook.cells.length },
  );
}
