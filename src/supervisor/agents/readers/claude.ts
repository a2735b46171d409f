// `claude --print --output-format stream-json`
import { toolCall, toolResult } from '../tools.ts';
import { type Content, type Listener, planOf, say, type Todo, textOf } from './reader.ts';

type Block =
  | { type: 'text'; text: string }
  | { type: 'thinking'; thinking: string }
  | { type: 'tool_use'; id: string; name: string; input: { todos?: Todo[] } }
  | { type: 'tool_result'; tool_use_id: string; content: Content; is_error?: boolean };

interface Result {
  type: 'result';
  is_error: boolean;
  result?: string;
  errors?: string[];
  total_cost_usd?: number;
  model_usage_since_last_result?: Record<string, { costUSD: number }>;
}

type Line =
  | { type: 'system'; subtype: string; session_id: string; error?: string; error_status?: number }
  | { type: 'assistant' | 'user'; message: { content: string | Block[] }; error?: string }
  | Result;

export function readClaude(line: Line, listener: Listener): void {
  if (line.type === 'system') {
    if (line.subtype === 'init') listener.conversation(line.session_id);
    if (line.subtype === 'api_retry') listener.error(`Retrying after ${line.error} (${line.error_status}).`);
  } else if (line.type === 'result') {
    listener.cost(costOf(line));
    listener.error(line.is_error ? (line.result ?? line.errors?.join('\n') ?? 'The turn failed.') : null);
  } else if ((line.type === 'assistant' || line.type === 'user') && Array.isArray(line.message.content)) {
    // An error of the API comes as a message, and again as the result.
    if (!line.error) for (const block of line.message.content) readBlock(block, line.type, listener);
  }
}

/** Where both are given, the total includes the conversation's earlier turns. */
function costOf({
  total_cost_usd: total,
  model_usage_since_last_result: models,
}: Result): number | undefined {
  return models ? Object.values(models).reduce((sum, { costUSD }) => sum + costUSD, 0) : total;
}

function readBlock(block: Block, speaker: string, listener: Listener): void {
  if (block.type === 'text' && speaker === 'assistant') say(listener, 'message', block.text);
  if (block.type === 'thinking') say(listener, 'thought', block.thinking);
  if (block.type === 'tool_use') {
    const { id, name, input } = block;
    listener.show(input.todos ? planOf(input.todos) : toolCall(id, name, input));
  }
  if (block.type === 'tool_result') {
    listener.show(toolResult(block.tool_use_id, textOf(block.content), block.is_error));
  }
}
