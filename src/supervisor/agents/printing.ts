import type { EventOf, TranscriptEvent } from '../../common/agents/events.ts';
import { withoutEscapeSequences } from '../../common/escape-sequences.ts';

const SHOWN_LINES = { prompt: 40, output: 12, patch: 60 };
const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
const STEP_MARKS = { pending: '[ ]', in_progress: '[>]', completed: '[x]' };

/** A model's words are text, so nothing in them moves the cursor or changes a colour. */
function styled(style: keyof typeof STYLES | null, text: string): string {
  const inert = withoutEscapeSequences(text)
    .replace(/[^\P{Cc}\n\t]/gu, '')
    .replaceAll('\n', '\r\n');
  return style ? `\x1b[${STYLES[style]}m${inert}\x1b[0m` : inert;
}

function firstLines(text: string, count: number): string[] {
  const lines = text.trimEnd().split('\n');
  return lines.length > count + 1
    ? [...lines.slice(0, count), `… ${lines.length - count} more lines`]
    : lines;
}

function patchLine(line: string): string {
  const style = line.startsWith('+') ? 'green' : line.startsWith('-') ? 'red' : 'dim';
  return styled(style, `  ${line}`);
}

/** Turns transcript events into what a terminal shows. */
export class Printer {
  /** What the last output belonged to. A change starts a new paragraph. */
  #subject: string | undefined;
  #isMidLine = false;
  readonly #tools = new Map<string, EventOf<'tool'>>();
  readonly #optionNames = new Map<string, string>();

  print(event: TranscriptEvent): string {
    switch (event.type) {
      case 'prompt': {
        const lines = firstLines(event.text, SHOWN_LINES.prompt).map((line) => styled('bold', `> ${line}`));
        return this.#lines(`prompt ${event.id}`, lines);
      }
      case 'turn':
        this.#tools.clear();
        return event.state === 'interrupted' ? this.#lines('turn', [styled('yellow', 'Interrupted.')]) : '';
      case 'message':
      case 'thought': {
        const start = this.#start(`${event.type} ${event.id}`);
        this.#isMidLine = !event.text.endsWith('\n');
        return start + styled(event.type === 'thought' ? 'dim' : null, event.text);
      }
      case 'tool':
        return this.#tool(event);
      case 'plan': {
        const steps = event.steps.map(({ status, text }) => styled(null, `  ${STEP_MARKS[status]} ${text}`));
        return this.#lines('plan', [styled('cyan', 'Plan'), ...steps]);
      }
      case 'permission': {
        for (const { id, name } of event.options) this.#optionNames.set(id, name);
        const question = `? Permission: ${this.#tools.get(event.toolId)?.title ?? 'a tool call'}`;
        const options = event.options.map(({ id, name }) => styled('dim', `  ${name} (${id})`));
        return this.#lines(`permission ${event.id}`, [styled('yellow', question), ...options]);
      }
      case 'answer': {
        const { id, optionId, by } = event;
        const answer = optionId === null ? 'Withdrawn' : `${by} chose: ${this.#optionNames.get(optionId)}`;
        return this.#lines(`permission ${id}`, [styled('yellow', `  ${answer}`)]);
      }
      case 'notice':
        return this.#lines('notice', [styled(event.level === 'error' ? 'red' : 'dim', event.text)]);
    }
  }

  /** A line that the program wrote outside its protocol. */
  printAside(line: string): string {
    return this.#lines('aside', [styled('dim', line)]);
  }

  /** Ends the last line. */
  finish(): string {
    return this.#isMidLine ? '\r\n' : '';
  }

  /** A call is named once it runs, and what came of it follows when it is over. */
  #tool(update: EventOf<'tool'>): string {
    const before = this.#tools.get(update.id);
    const tool = { ...before, ...update };
    this.#tools.set(tool.id, tool);
    if (tool.status === before?.status || (tool.status ?? 'pending') === 'pending') return '';

    const subject = `tool ${tool.id}`;
    const lines = this.#subject === subject ? [] : [styled('cyan', `● ${tool.title ?? 'Tool call'}`)];
    if (tool.status === 'in_progress') return this.#lines(subject, lines);
    for (const { patch } of tool.diffs ?? [])
      lines.push(...firstLines(patch, SHOWN_LINES.patch).map(patchLine));
    const output = tool.output || (tool.status === 'failed' ? 'Failed' : '');
    for (const line of output ? firstLines(output, SHOWN_LINES.output) : []) {
      lines.push(styled(tool.status === 'failed' ? 'red' : 'dim', `  ${line}`));
    }
    return this.#lines(subject, lines);
  }

  #lines(subject: string, lines: string[]): string {
    return this.#start(subject) + lines.map((line) => `${line}\r\n`).join('');
  }

  #start(subject: string): string {
    if (subject === this.#subject) return '';
    const gap = this.#subject === undefined ? '' : `${this.finish()}\r\n`;
    this.#subject = subject;
    this.#isMidLine = false;
    return gap;
  }
}
