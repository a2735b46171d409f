import type { Command } from 'commander';
import { AetherError } from '../../common/errors.ts';
import type { Mirror } from '../../common/operations/mirrors.ts';
import { countOf } from '../../common/words.ts';
import { connect } from '../connection.ts';
import { nounCommand } from '../nouns.ts';
import { announce, print, printAnswer, printable, say, wantsJson } from '../output.ts';
import { pollUntil } from '../polling.ts';

export function addGitHubCommands(program: Command): void {
  nounCommand(program, 'members')
    .alias('member')
    .command('git')
    .description('Show or set the name and address that your commits carry')
    .option('--name <name>')
    .option('--email <address>')
    .action(async (given: { name?: string; email?: string }, command: Command) => {
      const { api } = await connect();
      const isChange = given.name !== undefined || given.email !== undefined;
      const identity = await (isChange ? api.github.setIdentity(given) : api.github.identity({}));
      if (wantsJson(command)) printAnswer(command, identity);
      else print(printable(`${identity.name} <${identity.email}>`));
      const { warning } = await api.github.status({});
      if (warning) say(printable(`${warning.message} ${warning.remedy}`));
    });

  const github = nounCommand(program, 'github');
  github
    .command('connect')
    .description('Log in to GitHub in your environment, and set up git and signing. It is safe to repeat')
    .action((_options: object, command: Command) => connectGitHub(command));
  github
    .command('import')
    .description('Fetch a GitHub repository into a new mirrored workspace, and show the revision to accept')
    .argument('<repository>', 'OWNER/NAME, or its address')
    .option('--name <name>', "the workspace's; the repository's unless given")
    .option('--accept', 'take the revision without reviewing it')
    .action(importRepository);
}

async function connectGitHub(command: Command): Promise<void> {
  const { api } = await connect();
  const { device } = await api.github.connect({});
  if (device) say(`Open ${device.url} and enter the code ${device.code}. Waiting for that…`);
  const status = await pollUntil(
    () => api.github.status({}),
    (now) => now.device === null,
  );
  const { host, account, failure, warning } = status;
  if (failure) throw new AetherError('connection_failed', failure.message, failure);
  if (!account) throw new AetherError('cancelled', 'The login was cancelled.');
  if (warning) say(printable(`${warning.message} ${warning.remedy}`));
  if (wantsJson(command)) return printAnswer(command, status);
  print(`Logged in to ${host} as ${account.login}.`);
  print(`Signing key ${account.fingerprint} is registered there.`);
}

async function importRepository(
  repository: string,
  { name, accept }: { name?: string; accept?: true },
  command: Command,
): Promise<void> {
  const { api } = await connect();
  const workspace = await api.github.import({ repository, name });
  const { id } = workspace;
  say(printable(`Fetching ${workspace.remoteUrl}…`));
  const mirror = await pollUntil(
    () => api.mirrors.get({ id }),
    (now) => now.state !== 'unreviewed' || Boolean(now.revision ?? now.failure),
  );
  const { revision, failure } = mirror;
  if (failure) {
    const remedy = `${failure.remedy ?? ''} The workspace stays: \`aether mirrors fetch ${id}\` tries again.`;
    throw new AetherError('connection_failed', failure.message, { remedy: remedy.trim() });
  }
  if (!revision) return announce(command, workspace);
  if (accept) await api.mirrors.accept({ id, commit: revision.commit });
  const next = accept
    ? `Added ${workspace.name}.`
    : `To use it: aether mirrors accept ${id} ${revision.commit}`;
  announce(command, await api.workspaces.get({ id }), ...linesOf(mirror.branch, revision), next);
}

function linesOf(
  branch: string,
  { commits, commitCount, entries }: NonNullable<Mirror['revision']>,
): string[] {
  return [
    `${branch} has ${countOf(commitCount, 'commit')}. The newest:`,
    ...commits.map(({ id, subject, author }) => `  ${id.slice(0, 7)}  ${subject} (${author})`),
    `At its top: ${entries.join('  ')}`,
  ];
}
