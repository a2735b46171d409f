import type { Command } from 'commander';
import { tasksInFile } from '../../common/missions/graph-file.ts';
import type { Api } from '../../common/operations/client.ts';
import type { Mission, MissionNeed } from '../../common/operations/missions.ts';
import { connect } from '../connection.ts';
import { bytesOf } from '../input.ts';
import { resolveId } from '../names.ts';
import { nounCommand } from '../nouns.ts';
import { announce, print, printAnswer, printable, printLines, say, wantsJson } from '../output.ts';
import { pollUntil } from '../polling.ts';
import { diffText } from './runs-diff.ts';

interface CreateOptions {
  workspace?: string;
  document?: string;
  agent?: string;
  graph?: string;
  objective?: string;
  name?: string;
  verify?: string;
  target?: string;
  review?: true;
}

interface Target {
  api: Api;
  id: string;
  command: Command;
}

const FAILURES = ['failure', 'integrator', 'verification'];
const NEXT_COMMANDS: Partial<Record<MissionNeed['kind'], string>> = {
  approval: 'missions approve',
  review: 'tasks accept',
  failure: 'tasks retry',
  integrator: 'missions replace-integrator',
  delivery: 'missions deliver',
};
const OUTPUT_LINES = 20;

export function addMissionCommands(program: Command): void {
  const missions = nounCommand(program, 'missions');
  missions
    .command('create')
    .description('Draft a mission from a graph file, or from an objective that an integrator run breaks down')
    .option('--workspace <name>', "name or id; the document's own unless given")
    .option('--document <name>', 'the plan that its tasks link to')
    .option('--agent <name>', 'name or id')
    .option(
      '--graph <file>',
      'JSON: {"tasks": [{"id", "title", "goal", "acceptance": [], "dependsOn": []}]}; - for the standard input',
    )
    .option('--objective <text>', 'in place of a graph')
    .option('--verify <command>', 'the shell command that the combined work must pass')
    .option('--target <branch>', "the branch to deliver to; the workspace's base unless given")
    .option('--review', "have a person accept each task's work")
    .option('--name <name>')
    .action(create);

  const onMission = (name: string, description: string, act: (target: Target) => Promise<void>): Command =>
    missions
      .command(name)
      .description(description)
      .argument('<mission>', 'its id, or its name')
      .action(async (mission: string, _options: unknown, command: Command) => {
        const { api } = await connect();
        await act({ api, command, id: await resolveId(api, 'mission', mission) });
      });
  onMission(
    'approve',
    'Approve a mission as it is, and start it. Its runs are yours, with your home',
    approve,
  )
    .option('--outside', 'leave the work to an outside agent, which claims it over MCP')
    .option('--graph-revision <number>', 'refuse unless it is still the graph that you saw', Number)
    .option('--plan-revision <text>', 'refuse unless it is still the plan that you saw');
  onMission(
    'wait',
    'Wait for a mission: exit 0 once it passes verification, 1 if it fails, 3 if it needs a person',
    wait,
  );
  onMission('diff', "Show the candidate's combined changes", diff).option(
    '--submission <id>',
    "one task's work instead",
  );
  onMission('deliver', 'Move the target to exactly the verified commit', deliver).option(
    '--commit <id>',
    'refuse unless this is still the candidate',
  );
}

async function create(
  { workspace, document, agent, graph, ...given }: CreateOptions,
  command: Command,
): Promise<void> {
  if (!workspace && !document) command.error('error: give --workspace or --document');
  const { api, url } = await connect();
  const mission = await api.missions.create({
    ...given,
    workspaceId: workspace && (await resolveId(api, 'workspace', workspace)),
    documentId: document && (await resolveId(api, 'document', document)),
    agentId: agent && (await resolveId(api, 'agent', agent)),
    tasks: graph === undefined ? undefined : tasksInFile(graph, await bytesOf(graph)),
  });
  const next = mission.state === 'planning' ? 'wait' : 'approve';
  announce(
    command,
    mission,
    `Drafted: ${url}/missions/${mission.id}`,
    nextForQuestions(mission) ?? `Next: aether missions ${next} ${mission.id}`,
  );
}

function nextForQuestions({ openQuestions, document }: Mission): string | undefined {
  return openQuestions > 0 && document ? `Next: aether questions list ${document.id}` : undefined;
}

async function approve({ api, id, command }: Target): Promise<void> {
  const mission = await api.missions.approve({ ...command.opts(), id });
  if (wantsJson(command)) return printAnswer(command, mission);
  print(mission.state);
  say(
    mission.state === 'approved' ? 'An outside agent can now claim it.' : `Next: aether missions wait ${id}`,
  );
}

async function wait({ api, id, command }: Target): Promise<void> {
  const told = new Map<string, string | null>();
  const isSettled = ({ tasks, working, state, needs }: Mission): boolean => {
    for (const task of tasks) {
      if (task.state && told.get(task.id) !== task.state) say(`${task.id}: ${task.state}`);
      told.set(task.id, task.state);
    }
    return state === 'claimed' ? needs.length > 0 : !working;
  };
  const mission = await pollUntil(() => api.missions.get({ id }), isSettled);
  const { state, needs, candidate } = mission;
  if (state === 'unverified' && candidate)
    for (const line of candidate.verification.output.trimEnd().split('\n').slice(-OUTPUT_LINES))
      say(printable(line));
  for (const { kind, message, runId, taskId } of needs) {
    say(printable(runId ? `${message} (run ${runId})` : message));
    const next = NEXT_COMMANDS[kind];
    if (next) say(nextForQuestions(mission) ?? `Next: aether ${next} ${id}${taskId ? ` ${taskId}` : ''}`);
  }
  if (wantsJson(command)) printAnswer(command, mission);
  else print(state);
  process.exitCode = exitCodeOf(mission);
}

function exitCodeOf({ state, needs }: Mission): number {
  if (state === 'verified' || state === 'delivered') return 0;
  return state === 'cancelled' || needs.some(({ kind }) => FAILURES.includes(kind)) ? 1 : 3;
}

async function diff({ api, id, command }: Target): Promise<void> {
  const changes = await api.missions.diff({ id, submissionId: command.opts().submission });
  if (wantsJson(command)) printAnswer(command, changes);
  else printLines(diffText(changes));
}

async function deliver({ api, id, command }: Target): Promise<void> {
  const mission = await api.missions.deliver({ ...command.opts(), id });
  const { delivery, candidate } = mission;
  if (wantsJson(command)) return printAnswer(command, mission);
  print(candidate?.commit ?? '');
  say(
    delivery
      ? printable(`${delivery.proposed ? 'Proposed on' : 'Delivered to'} ${delivery.branch}.`)
      : `It is being delivered. Next: aether missions wait ${id}`,
  );
}
