// The Agent Client Protocol's updates, as transcript events.
import type { ContentBlock, SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { EventOf, ToolKind, TranscriptEvent } from '../../common/agents/events.ts';
import { planOf } from './readers/reader.ts';
import { clipped, diffOf, inputText, shortTitle } from './tools.ts';

const KINDS: Record<string, ToolKind> = {
  read: 'read',
  edit: 'edit',
  delete: 'edit',
  move: 'edit',
  search: 'search',
  execute: 'execute',
  fetch: 'fetch',
};

/** Agents fence a tool's output for clients that take it for Markdown. */
const FENCED = /^(`{3,})\w*\n(.*?)\n?\1\s*$/s;

/** Null for what a transcript does not show. */
export function eventOf(update: SessionUpdate): TranscriptEvent | null {
  switch (update.sessionUpdate) {
    case 'agent_message_chunk':
    case 'agent_thought_chunk': {
      const type = update.sessionUpdate === 'agent_message_chunk' ? 'message' : 'thought';
      const text = textOf(update.content);
      return text ? { type, id: update.messageId ?? '', text } : null;
    }
    case 'tool_call':
    case 'tool_call_update':
      return toolEventOf(update);
    case 'plan':
      return planOf(update.entries);
    case 'notice': {
      const text = [update.title, update.description].filter(Boolean).join('\n');
      return { type: 'notice', level: update.severity === 'error' ? 'error' : 'info', text };
    }
    default:
      return null;
  }
}

/** Has only the fields that the update changes. */
export function toolEventOf(update: ToolCallUpdate): EventOf<'tool'> {
  const { toolCallId, title, kind, status, content, rawInput, rawOutput } = update;
  const texts = content?.flatMap((part) => (part.type === 'content' ? textOf(part.content) : [])) ?? [];
  const output = texts.join('\n').replace(FENCED, '$2') || (typeof rawOutput === 'string' ? rawOutput : '');
  const diffs = content?.flatMap((part) =>
    part.type === 'diff' ? diffOf(part.path, part.oldText ?? '', part.newText) : [],
  );
  return {
    type: 'tool',
    id: toolCallId,
    ...(title && { title: shortTitle(title) }),
    ...(kind && { kind: KINDS[kind] ?? 'other' }),
    ...(status && { status }),
    ...(rawInput !== undefined && rawInput !== null && { input: inputText(rawInput) }),
    ...((content || output) && { output: clipped(output) }),
    ...(diffs?.length && { diffs }),
  };
}

function textOf(block: ContentBlock): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return block.uri;
  return block.type === 'resource' && 'text' in block.resource ? block.resource.text : `[${block.type}]`;
}
