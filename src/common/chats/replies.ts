import type { ReplyPart, ToolCall } from './events.ts';

/** What a reply says to the person. */
export function textOf(parts: ReplyPart[]): string {
  return parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n\n');
}

export function callsOf(parts: ReplyPart[]): ToolCall[] {
  return parts.filter((part) => part.type === 'call');
}

/** Undefined unless the model wrote a JSON object, or nothing. */
export function argumentsOf({ input }: ToolCall): Record<string, unknown> | undefined {
  try {
    const parsed: unknown = JSON.parse(input.trim() || '{}');
    return typeof parsed === 'object' && parsed !== null && !Array.isArray(parsed)
      ? { ...parsed }
      : undefined;
  } catch {
    return undefined;
  }
}
