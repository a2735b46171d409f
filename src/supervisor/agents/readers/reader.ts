import { randomUUID } from 'node:crypto';
import type { EventOf, TranscriptEvent } from '../../../common/agents/events.ts';

/** What a reader tells of each line of a headless program's output. */
export interface Listener {
  show(event: TranscriptEvent): void;
  conversation(id: string): void;
  /** Dollars, on top of what was reported before. */
  cost(usd: number | undefined): void;
  /** Why the turn fails if it ends here, or null once the program has got past that. */
  error(text: string | null): void;
}

export type Content = string | { text?: string }[] | undefined;

export interface Todo {
  content: string;
  status: string;
}

export function textOf(content: Content): string {
  return typeof content === 'string'
    ? content
    : (content ?? []).flatMap((part) => part.text ?? []).join('\n');
}

/** Shows a whole message or thought. */
export function say(listener: Listener, type: 'message' | 'thought', text: string | undefined): void {
  if (text?.trim()) listener.show({ type, id: randomUUID(), text });
}

export function planOf(todos: Todo[]): EventOf<'plan'> {
  return {
    type: 'plan',
    steps: todos.map(({ content, status }) => ({
      text: content,
      status: status === 'completed' || status === 'in_progress' ? status : 'pending',
    })),
  };
}
