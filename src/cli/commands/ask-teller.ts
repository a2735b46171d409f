import { RESULT_WORDS } from '../../common/chats/endings.ts';
import type { ChatEvent, EventOf } from '../../common/chats/events.ts';
import { callsOf, textOf } from '../../common/chats/replies.ts';
import { printableLines, say } from '../output.ts';

/** Tells a turn as it happens: the model's words on stdout, and what it does on stderr. */
export class Teller {
  readonly events: ChatEvent[] = [];
  /** The model's last words. */
  reply = '';
  readonly #isPrinting: boolean;
  readonly #titles = new Map<string, string>();
  #streamed = '';

  constructor(isPrinting: boolean) {
    this.#isPrinting = isPrinting;
  }

  tell(event: ChatEvent): void {
    if (event.type !== 'delta') this.events.push(event);
    if (event.type === 'delta' && event.kind === 'text') this.#write(event.text);
    else if (event.type === 'reply') this.#finish(event);
    else for (const line of this.#linesOf(event)) say(printableLines(line));
  }

  #write(text: string): void {
    this.#streamed += text;
    if (this.#isPrinting) process.stdout.write(printableLines(text));
  }

  /** A reply holds the words that were streamed, and any that were too quick for that. */
  #finish({ parts }: EventOf<'reply'>): void {
    const whole = parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
    if (whole) this.#write(`${whole.slice(this.#streamed.length)}\n`);
    this.#streamed = '';
    this.reply = textOf(parts) || this.reply;
    for (const { callId, tool, title } of callsOf(parts)) this.#titles.set(callId, title ?? tool);
  }

  #linesOf(event: ChatEvent): string[] {
    switch (event.type) {
      case 'approval':
        return [`Needs approval: ${event.summary}`, ...(event.detail ? [event.detail] : [])];
      case 'question':
        return [event.prompt, ...event.options.map((option, index) => `  ${index + 1}. ${option}`)];
      case 'note':
        return [event.text];
      case 'retry':
        return [`${event.reason} Trying again.`];
      case 'result': {
        const { callId, status, text, edit } = event;
        const done = edit ? `${edit.label} in ${edit.resource.name}` : this.#titles.get(callId);
        return [
          `· ${done}${status === 'done' ? '' : `. ${RESULT_WORDS[status]}: ${text.split('\n', 1)[0]}`}`,
        ];
      }
      default:
        return [];
    }
  }
}
