import type { ReplyPart, ToolCall } from './events.ts';

/** What a reply says to the person. */
export function textOf(parts: ReplyPart[]): string {
  return parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n\n');
}

export function callsOf(parts: ReplyPart[]): ToolCall[] {
  return parts.filter((part) => part.type === 'call');
}
