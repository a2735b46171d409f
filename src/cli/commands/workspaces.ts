import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { AetherError } from '../../common/errors.ts';
import type { Workspace } from '../../common/operations/workspaces.ts';
import { isReservedBranch, OWN_REFSPECS } from '../../common/repositories/refs.ts';
import { type Connection, connect } from '../connection.ts';
import { LocalGit } from '../local-git.ts';
import { nounCommand } from '../nouns.ts';
import { announce, printable, say } from '../output.ts';
import { pollUntil } from '../polling.ts';

const ADDRESS = /^([a-z][\w+.-]*:\/\/|[\w.-]+@[\w.-]+:)/i;
/** How long an interrupted command may take to undo its work. */
const CLEAN_UP_MS = 10_000;

export function addWorkspaceCommands(program: Command): void {
  nounCommand(program, 'workspaces')
    .alias('workspace')
    .command('add')
    .description("Upload your clone's branches and tags, or have the server copy a remote repository")
    .argument('<name>')
    .argument('<path-or-url>', 'a clone on this machine, or an https address')
    .option('--mirror', 'keep following the remote repository')
    .action(async (name: string, source: string, { mirror }: { mirror?: true }, command: Command) => {
      const isRemote = ADDRESS.test(source) && !existsSync(source);
      if (mirror && !isRemote) command.error('error: --mirror needs an address, not a path');
      const connection = await connect();
      const workspace = await (isRemote
        ? addRemote(connection, { name, url: source, mirror })
        : addClone(connection, name, source));
      const start = workspace.empty ? 'It has no commits yet' : `Runs start from ${workspace.baseBranch}`;
      announce(command, workspace, `Added ${workspace.name}. ${start}.`);
    });
}

interface NewWorkspace {
  name: string;
  url?: string;
  mirror?: boolean;
}

function addRemote(connection: Connection, input: NewWorkspace): Promise<Workspace> {
  const { workspaces } = connection.api;
  return createWhole(connection, input, async ({ id, remoteUrl }, signal) => {
    say(printable(`Copying ${remoteUrl}`));
    const hasEnded = ({ state }: Workspace): boolean => state !== 'importing';
    const workspace = await pollUntil(() => workspaces.get({ id }), hasEnded, signal);
    if (workspace.failure) throw new AetherError('git_failed', workspace.failure.message, workspace.failure);
    return workspace;
  });
}

async function addClone(connection: Connection, name: string, path: string): Promise<Workspace> {
  const dir = resolve(path);
  const clone = new LocalGit(dir);
  const baseBranch = await uploadableBranchOf(clone, dir);
  if (await clone.ask('--no-optional-locks', 'status', '--porcelain')) {
    say('Changes that are not committed stay on this machine.');
  }
  return createWhole(connection, { name }, async ({ id, clonePath }, signal) => {
    // This copies a repository, so the hooks and settings meant for publishing one do not apply.
    const options = ['--no-verify', '--no-signed', '--recurse-submodules=no'];
    const failure = new AetherError('git_failed', `Git could not upload ${dir}, so no workspace was added.`);
    await clone.transfer(
      connection,
      ['push', ...options, connection.url + clonePath, ...OWN_REFSPECS],
      failure,
      signal,
    );
    return connection.api.workspaces.update({ id, baseBranch });
  });
}

/** The branch that is checked out, once the clone is known to be one that can be uploaded whole. */
async function uploadableBranchOf(clone: LocalGit, dir: string): Promise<string> {
  const refuse = (cause: string, remedy: string): AetherError =>
    new AetherError('invalid_input', `${dir} ${cause}.`, { remedy });
  if (!existsSync(dir))
    throw refuse('does not exist', "Give the path of a clone, or a repository's https address.");
  await clone.check('Give the path of a clone, or run `git init` there and commit.');
  // Uploading whatever repository happens to be above would send more than was asked for.
  if (await clone.ask('rev-parse', '--show-prefix')) {
    const top = await clone.ask('rev-parse', '--show-toplevel');
    throw refuse('is a folder inside a repository', `To add the whole repository, give ${top}.`);
  }
  if ((await clone.ask('rev-parse', '--is-shallow-repository')) === 'true') {
    throw refuse(
      'is a shallow clone, which lacks its older history',
      'Run `git fetch --unshallow` there first.',
    );
  }
  if (!(await clone.ask('rev-parse', '--verify', 'HEAD'))) {
    throw refuse('has no commits on its current branch', 'Commit something first.');
  }
  const branch = (await clone.ask('symbolic-ref', 'HEAD'))?.replace('refs/heads/', '');
  const switchFirst = 'Switch to the branch that runs should start from, or make one: `git switch -c NAME`.';
  if (!branch) throw refuse('is on no branch (its HEAD is detached)', switchFirst);
  if (isReservedBranch(branch)) throw refuse(`is on ${branch}, a name that is kept for runs`, switchFirst);
  return branch;
}

/** Creates a workspace and fills it. If that fails or is interrupted, the workspace is deleted again. */
async function createWhole(
  { api }: Connection,
  input: NewWorkspace,
  fill: (workspace: Workspace, signal: AbortSignal) => Promise<Workspace>,
): Promise<Workspace> {
  const workspace = await api.workspaces.create(input);
  const interruption = new AbortController();
  const interrupt = (): void => {
    interruption.abort();
    setTimeout(() => process.exit(1), CLEAN_UP_MS).unref();
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  try {
    return await fill(workspace, interruption.signal);
  } catch (error) {
    const { id } = workspace;
    const removed = api.resources.trash({ id }).then(() => api.resources.purge({ id }));
    await removed.catch(() =>
      say(`Could not delete the unfinished workspace: run \`aether resources trash ${id}\`.`),
    );
    throw interruption.signal.aborted
      ? new AetherError('cancelled', 'Interrupted; no workspace was added.')
      : error;
  }
}
