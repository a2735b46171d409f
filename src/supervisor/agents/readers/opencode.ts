// `opencode run --format json`
import { toolCall, toolResult } from '../tools.ts';
import { type Listener, planOf, say, type Todo } from './reader.ts';

interface ToolPart {
  callID: string;
  tool: string;
  state: { status: string; input: { todos?: Todo[] }; output?: string; error?: string };
}

type Line = { sessionID?: string } & (
  | { type: 'text' | 'reasoning'; part: { text: string } }
  | { type: 'tool_use'; part: ToolPart }
  | { type: 'step_finish'; part: { cost?: number } }
  | { type: 'error'; error: { name: string; data?: { message?: string; statusCode?: number } } }
);

export function readOpencode(line: Line, listener: Listener): void {
  if (line.sessionID) listener.conversation(line.sessionID);
  if (line.type === 'text') say(listener, 'message', line.part.text);
  if (line.type === 'reasoning') say(listener, 'thought', line.part.text);
  if (line.type === 'tool_use') readTool(line.part, listener);
  if (line.type === 'step_finish') {
    listener.cost(line.part.cost);
    listener.error(null);
  }
  if (line.type === 'error') {
    const { name, data } = line.error;
    listener.error([data?.statusCode, data?.message ?? name].filter(Boolean).join(' '));
  }
}

/** A call is printed only once it is over. */
function readTool({ callID, tool, state }: ToolPart, listener: Listener): void {
  const { input, output, error, status } = state;
  const result = toolResult(callID, output ?? error ?? '', status === 'error');
  listener.show(input.todos ? planOf(input.todos) : { ...toolCall(callID, tool, input), ...result });
}
