// A history in the form that the providers' libraries take.
import type {
  LanguageModelV3Message,
  LanguageModelV3Prompt,
  SharedV3ProviderOptions,
} from '@ai-sdk/provider';
import type { EventOf, ReplyPart, ToolCall, ToolResult } from '../../common/chats/events.ts';
import { MAX_TOOL_NAME_LENGTH } from '../../common/chats/limits.ts';
import { argumentsOf, callsOf } from '../../common/chats/replies.ts';
import type { Entry, History } from './history.ts';

export interface Image {
  data: Uint8Array;
  mediaType: string;
}

interface Sources {
  /** Undefined for one that is gone, or is not to be shown. */
  image(name: string, messageSeq: number): Promise<Image | undefined>;
  /** The replies that have this `basis` get their reasoning back. */
  basis: string | undefined;
}

type ContentOf<Role> = Exclude<Extract<LanguageModelV3Message, { role: Role }>['content'], string>;

export async function promptOf(
  instructions: string,
  { summary, entries }: History,
  { image, basis }: Sources,
): Promise<LanguageModelV3Prompt> {
  const messages: LanguageModelV3Prompt = [{ role: 'system', content: instructions }];
  if (summary !== undefined)
    messages.push(said(`<summary_of_earlier_conversation>\n${summary}\n</summary_of_earlier_conversation>`));
  for (const entry of entries) {
    if ('note' in entry) messages.push(said(`<note>${entry.note}</note>`));
    else if ('reply' in entry) messages.push(...exchangeOf(entry, basis));
    else
      messages.push({
        role: 'user',
        content: await contentOf(entry.message, (name) => image(name, entry.seq)),
      });
  }
  return messages;
}

function said(text: string): LanguageModelV3Message {
  return { role: 'user', content: [{ type: 'text', text }] };
}

export function wordsOf({ context, files, text }: EventOf<'message'>): string {
  const attached = files.map((file) => `<file name=${JSON.stringify(file.name)}>\n${file.text}\n</file>`);
  return [...(context ? [`<context>\n${context}\n</context>`] : []), ...attached, text].join('\n\n');
}

async function contentOf(
  message: EventOf<'message'>,
  readImage: (name: string) => Promise<Image | undefined>,
): Promise<ContentOf<'user'>> {
  const content: ContentOf<'user'> = [];
  for (const name of message.images) {
    const image = await readImage(name);
    content.push(
      image
        ? { type: 'file', ...image }
        : { type: 'text', text: '<note>An image cannot be shown here.</note>' },
    );
  }
  return [...content, { type: 'text', text: wordsOf(message) }];
}

/** Signed reasoning holds only for the model that made it, after the same instructions, tools and words. */
function exchangeOf(
  entry: Extract<Entry, { reply: unknown }>,
  basis: string | undefined,
): LanguageModelV3Message[] {
  const { reply, results, followsSummary } = entry;
  const isOwn = basis !== undefined && reply.basis === basis && followsSummary;
  const content = reply.parts.flatMap((part) => partOf(part, isOwn));
  if (content.every(({ type }) => type === 'reasoning')) return [];
  const answers = callsOf(reply.parts).map((call) => resultOf(call, results.get(call.callId) as ToolResult));
  return [
    { role: 'assistant', content },
    ...(answers.length > 0 ? [{ role: 'tool' as const, content: answers }] : []),
  ];
}

function partOf(part: ReplyPart, isOwn: boolean): ContentOf<'assistant'> {
  const providerOptions = isOwn ? (part.metadata as SharedV3ProviderOptions | undefined) : undefined;
  if (part.type === 'text')
    return part.text.trim() === '' ? [] : [{ type: 'text', text: part.text, providerOptions }];
  if (part.type === 'reasoning')
    return isOwn ? [{ type: 'reasoning', text: part.text, providerOptions }] : [];
  const input = argumentsOf(part) ?? {};
  return [
    { type: 'tool-call', toolCallId: part.callId, toolName: allowedName(part.tool), input, providerOptions },
  ];
}

/** A model may make up a name that no provider takes back. */
function allowedName(tool: string): string {
  return tool.replace(/[^\w-]/g, '_').slice(0, MAX_TOOL_NAME_LENGTH) || '_';
}

function resultOf({ callId, tool }: ToolCall, { status, text }: ToolResult): ContentOf<'tool'>[number] {
  const output = {
    type: status === 'done' ? 'text' : 'error-text',
    value: text || '(nothing)',
  } as const;
  return { type: 'tool-result', toolCallId: callId, toolName: allowedName(tool), output };
}
