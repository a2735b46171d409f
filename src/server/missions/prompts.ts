// What a mission's agents are told.
import { HELPER_COMMAND } from '../../common/coordination/limits.ts';
import { summaryOf } from '../../common/decisions/answers.ts';
import { codeBlockOf } from '../../common/documents/markdown/escape.ts';
import type { Task } from '../../common/missions/tasks.ts';
import type { Brief } from './plan.ts';
import { approvedOf, type TaskRow, type Work } from './work.ts';

export const GRAPH_FILE = 'aether-graph.json';

type Part = string | false | null | undefined;

function joined(parts: Part[]): string {
  return parts.filter(Boolean).join('\n\n');
}

function section(heading: string, parts: Part[]): Part {
  return parts.some(Boolean) && `## ${heading}\n\n${joined(parts)}`;
}

function list(items: string[]): Part {
  return items.map((item) => `- ${item.replaceAll('\n', '\n  ')}`).join('\n');
}

export function taskPrompt(work: Work, task: Task, { note, is_fix }: TaskRow): string {
  const { tasks, briefs, settings } = approvedOf(work);
  const { passages, decisions, evidence } = briefs[task.id] as Brief;
  const done = tasks.filter(({ id }) => task.dependsOn.includes(id)).map(({ title }) => title);
  return joined([
    `# ${task.title}`,
    task.goal,
    section('This work has been sent back', [
      is_fix === 1 && 'The checkout holds the combined work of all the tasks. Correct it there.',
      note,
    ]),
    section('Context', [task.context]),
    section('Done when', [list(task.acceptance)]),
    section('Expected to change', [
      list(task.paths),
      task.paths.length > 0 && 'Edits elsewhere are flagged for the reviewer.',
    ]),
    section('Already in your checkout', [list(done)]),
    section(
      'From the approved plan',
      passages.map(({ markdown }) => markdown),
    ),
    section('What the team has decided', [
      list(decisions.map(({ subject, answer }) => `${subject} → ${summaryOf(answer)}`)),
    ]),
    section(
      'Evidence',
      evidence.map(({ title, sql, rows = '' }) =>
        joined([`### ${title}`, codeBlockOf(sql), codeBlockOf(rows)]),
      ),
    ),
    section('How to work', [
      `This is the task \`${task.id}\` of the mission “${work.mission.name}”. Other agents do the other tasks, each in a checkout of its own, so do only this one. Whatever is in your checkout when you exit is your submission. End with a short account of what you did and checked. The combined work must pass:`,
      codeBlockOf(settings.verify),
      `The command \`${HELPER_COMMAND}\` connects you with the others. Run its \`inbox\` when you start and before you finish, and \`status\` to see who changes the same files. \`send TASK TEXT\` tells another task what it must know. \`ask TEXT\` asks a person what neither the code nor this text settles. If you cannot finish, say why with \`report --blocked TEXT\`.`,
    ]),
  ]);
}

export function conflictPrompt(
  work: Work,
  taskId: string,
  files: string[],
  note: string | undefined,
): string {
  const { tasks, settings } = approvedOf(work);
  const task = tasks.find(({ id }) => id === taskId) as Task;
  return joined([
    `# Resolve conflicts with “${task.title}”`,
    "The last commit of your checkout adds one task's work to the work that was combined before it, and the two conflict in these files:",
    list(files),
    "Edit them so that both sides' intent holds, and leave no conflict marker. The upper side of a conflict is the earlier work, and the lower side is this task's. A file without markers was changed by one side and deleted or moved by the other, or is binary. If such files are right as they stand, say so with `git commit --allow-empty`. Change nothing else unless the two cannot work together without it. Then exit.",
    section('Note', [note]),
    section('The task', [task.goal, list(task.acceptance)]),
    section('The result must pass', [codeBlockOf(settings.verify)]),
  ]);
}

export function planningPrompt({ mission }: Work, note: string | undefined): string {
  const example = {
    id: 'short-id',
    title: '…',
    goal: '…',
    context: '…',
    acceptance: ['…'],
    paths: ['src/folder'],
    dependsOn: [],
  };
  return joined([
    '# Break an objective down into tasks',
    section('Objective', [mission.objective]),
    section('Note', [note]),
    section('What to do', [
      `First ask a person whatever would change the plan and the code cannot settle: \`${HELPER_COMMAND} ask "…" --option A B\` prints the answer.`,
      `Read the code, but do not carry the objective out. Write the tasks to \`${GRAPH_FILE}\` at the top of the checkout, in this form, and exit:`,
      codeBlockOf(JSON.stringify({ tasks: [example] }, null, 2)),
      'Each task goes to an agent that sees only that task, and the finished work of those that it depends on. So put in each all that it needs, give criteria that can be checked, let tasks that can run side by side touch different files, and add a dependency only where one needs the code of another. A person reviews the graph before anything starts.',
    ]),
  ]);
}
