// Tool calls as a transcript shows them.
import { structuredPatch } from 'diff';
import type { EventOf, FileDiff, ToolKind } from '../../common/agents/events.ts';
import { INSIDE } from '../../common/supervisor/layout.ts';
import { shortened } from '../../common/words.ts';

const MAX_TITLE_LENGTH = 200;
const MAX_DETAIL_LENGTH = 32_000;
const DIFF_MS = 200;

const KINDS: [RegExp, ToolKind][] = [
  [/^bash$/i, 'execute'],
  [/^read$/i, 'read'],
  [/edit|write|patch/i, 'edit'],
  [/^web|fetch/i, 'fetch'],
  [/grep|glob|find|search|^ls$/i, 'search'],
];

type Input = Record<string, unknown>;

/** Keeps the start and the end, where a command's verdict is. */
export function clipped(text: string): string {
  if (text.length <= MAX_DETAIL_LENGTH) return text;
  const half = MAX_DETAIL_LENGTH / 2;
  return `${text.slice(0, half)}\n… ${text.length - MAX_DETAIL_LENGTH} characters left out …\n${text.slice(-half)}`;
}

export function shortTitle(text: string): string {
  const line = text.replaceAll(`${INSIDE.checkout}/`, '').replace(/\s+/g, ' ').trim();
  return shortened(line, MAX_TITLE_LENGTH);
}

export function diffOf(path: string, before: string, after: string): FileDiff {
  const hunks = structuredPatch('', '', before, after, '', '', { context: 3, timeout: DIFF_MS })?.hunks;
  const lines = hunks?.flatMap(({ oldStart, oldLines, newStart, newLines, lines: changes }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...changes.filter((line) => !line.startsWith('\\')),
  ]);
  return { path: shortTitle(path), patch: clipped(lines?.join('\n') ?? '… too many changes to show …') };
}

function firstText(input: Input, ...keys: string[]): string | undefined {
  return keys.map((key) => input[key]).find((value) => typeof value === 'string');
}

/** A call's arguments in full, for whoever must decide on it: its command, or else a line for each. */
export function inputText(input: unknown): string {
  if (typeof input !== 'object' || input === null) return clipped(String(input));
  const lines = Object.entries(input).map(
    ([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  return clipped(firstText(input as Input, 'command', 'cmd') ?? lines.join('\n'));
}

/** The start of a call that is known only by its tool's name and its arguments, as each program spells those. */
export function toolCall(id: string, name: string, input: Input = {}): EventOf<'tool'> {
  const kind = KINDS.find(([pattern]) => pattern.test(name))?.[1] ?? 'other';
  const path = firstText(input, 'file_path', 'filePath', 'path');
  const subject =
    firstText(input, 'command', 'pattern', 'url', 'query') ?? path ?? firstText(input, 'description');
  const title =
    kind === 'execute' && subject ? subject : `${name[0]?.toUpperCase()}${name.slice(1)} ${subject ?? ''}`;
  const diffs = kind === 'edit' && path ? editsOf(path, input) : [];
  const detail = diffs.length > 0 ? { diffs } : { input: inputText(input) };
  return { type: 'tool', id, kind, title: shortTitle(title), status: 'in_progress', ...detail };
}

function editsOf(path: string, input: Input): FileDiff[] {
  const edits: Input[] = Array.isArray(input.edits) ? input.edits : [input];
  return edits.flatMap((edit) => {
    const before = firstText(edit, 'old_string', 'oldString', 'oldText') ?? '';
    const after = firstText(edit, 'new_string', 'newString', 'newText', 'content');
    return after === undefined ? [] : diffOf(path, before, after);
  });
}

export function toolResult(id: string, output: string, hasFailed: boolean | undefined): EventOf<'tool'> {
  return { type: 'tool', id, status: hasFailed ? 'failed' : 'completed', output: clipped(output) };
}
