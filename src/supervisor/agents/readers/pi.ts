// `pi --mode json`, and omp, which grew out of it.
import { toolCall, toolResult } from '../tools.ts';
import { type Content, type Listener, say, textOf } from './reader.ts';

interface Message {
  role: string;
  content: { text?: string; thinking?: string }[];
  usage?: { cost?: { total?: number } };
  errorMessage?: string;
}

type Line =
  | { type: 'session'; id: string }
  | { type: 'message_end'; message: Message }
  | { type: 'tool_execution_start'; toolCallId: string; toolName: string; args: Record<string, unknown> }
  | { type: 'tool_execution_end'; toolCallId: string; result: { content: Content }; isError?: boolean };

const QUOTED_ERROR = /\{.*?"message": ?"((?:[^"\\]|\\.)*)".*\}/s;

/** A provider's error is quoted whole, as its status and JSON. This keeps the status and the message. */
export function withoutJson(error: string): string {
  return error.replace(QUOTED_ERROR, '$1');
}

export function readPi(line: Line, listener: Listener): void {
  if (line.type === 'session') listener.conversation(line.id);
  if (line.type === 'tool_execution_start')
    listener.show(toolCall(line.toolCallId, line.toolName, line.args));
  if (line.type === 'tool_execution_end') {
    listener.show(toolResult(line.toolCallId, textOf(line.result.content), line.isError));
  }
  if (line.type === 'message_end' && line.message.role === 'assistant') {
    const { content, usage, errorMessage } = line.message;
    for (const { text, thinking } of content)
      say(listener, thinking ? 'thought' : 'message', thinking ?? text);
    listener.cost(usage?.cost?.total);
    listener.error(errorMessage ? withoutJson(errorMessage) : null);
  }
}
