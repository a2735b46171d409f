import type { Command } from 'commander';
import { gitPathOf } from '../../common/repositories/refs.ts';
import { connect } from '../connection.ts';
import { resolveId } from '../names.ts';
import { print, printAnswer, printable, say, wantsJson } from '../output.ts';

interface MergeOptions {
  squash?: true;
  message?: string;
}

export function addMergeCommand(program: Command): void {
  program
    .command('merge')
    .description('Merge a finished run into its base branch, and print the commit')
    .argument('<run>', 'its id, or its name')
    .option('--squash', "make one commit, without the run's own")
    .option('--message <text>', "the commit's message; from the run's title unless given")
    .action(merge);
}

async function merge(run: string, { squash, message }: MergeOptions, command: Command): Promise<void> {
  const { api, url } = await connect();
  const id = await resolveId(api, 'run', run);
  const merged = await api.runs.merge({ id, method: squash ? 'squash' : 'merge', message });
  if (merged.proposed) {
    const { workspace } = await api.runs.get({ id });
    say(printable(`The base follows a remote, so it has not moved. The merge is on ${merged.branch}.`));
    say(
      printable(
        `Next: git fetch ${url}${gitPathOf(workspace.id)} ${merged.branch}, and push that to the remote`,
      ),
    );
  } else say(printable(`Merged into ${merged.branch}.`));
  if (wantsJson(command)) printAnswer(command, merged);
  else print(merged.commit);
}
