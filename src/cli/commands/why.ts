import type { Command } from 'commander';
import type { Origin, Why } from '../../common/operations/why.ts';
import { connect } from '../connection.ts';
import { resolveId } from '../names.ts';
import { printAnswer, printLines, wantsJson } from '../output.ts';

const LABEL_WIDTH = 11;

type Fact = [label: string, text: string | null | undefined];

export function addWhyCommand(program: Command): void {
  program
    .command('why')
    .description('Trace a commit or a line to its task, plan, decisions and evidence')
    .argument('<at>', "a commit's id, or FILE:LINE with the path from the repository's top")
    .requiredOption('--workspace <name>', 'name or id')
    .option('--branch <branch>', "for a line; the workspace's base unless given")
    .action(
      async (at: string, { workspace, branch }: { workspace: string; branch?: string }, command: Command) => {
        const { api, url } = await connect();
        const why = await api.missions.why({ id: await resolveId(api, 'workspace', workspace), at, branch });
        if (wantsJson(command)) printAnswer(command, why);
        else
          printLines(
            [factsOfCommit(why, url), ...why.origins.map((origin) => factsOf(origin, url))]
              .map(written)
              .join('\n\n'),
          );
      },
    );
}

function written(facts: Fact[]): string {
  const indent = `\n${' '.repeat(LABEL_WIDTH)}`;
  return facts
    .flatMap(([label, text]) =>
      text ? label.padEnd(LABEL_WIDTH) + text.trim().replaceAll('\n', indent) : [],
    )
    .join('\n');
}

function factsOfCommit({ commit, line, origins, hidden, run }: Why, url: string): Fact[] {
  const isUntraced = origins.length + hidden === 0 && !run;
  return [
    ['Line', line && `${line.path}:${line.number}  ${line.text.trim()}`],
    ['Commit', `${commit.id.slice(0, 10)}  ${commit.subject}\n${commit.author}, ${commit.committedAt}`],
    ['Run', run && `${run.name}  ${url}/runs/${run.id}`],
    ['Note', isUntraced ? 'No mission or run is known to have made this commit.' : null],
    ['Note', hidden > 0 ? 'It names work of a mission that you may not view, or that is gone.' : null],
  ];
}

function factsOf(origin: Origin, url: string): Fact[] {
  const { task, mission, run, plan, deliveredBy } = origin;
  return [
    ['Task', `${task.title} (${task.id})\n${task.goal}`],
    ['Mission', `${mission.name}  ${url}/missions/${mission.id}`],
    ['Run', run && `${url}/runs/${run.id}`],
    ['Approved', `${origin.approvedBy.name} <${origin.approvedBy.email}>, ${origin.approvedAt}`],
    ['Verified', origin.exact ? origin.verify : 'Not as this commit: only its trailers name the task.'],
    ['Delivered', deliveredBy && `${deliveredBy.name}, ${origin.deliveredAt}`],
    ['Plan', plan && `${plan.document.name}  ${url}/documents/${plan.document.id}`],
    ...(plan?.passages ?? []).map(({ markdown }): Fact => ['Passage', markdown]),
    ...(plan?.decisions ?? []).map(
      ({ subject, answer, decidedBy }): Fact => ['Decision', `${subject}\n${answer} (${decidedBy.name})`],
    ),
    ...(plan?.evidence ?? []).map(
      ({ title, sql, resultId }): Fact => ['Evidence', `${title}  (result ${resultId})\n${sql}`],
    ),
  ];
}
