// `codex exec --json`. It counts tokens and names no price, so its runs are unmetered.
import { toolCall, toolResult } from '../tools.ts';
import { type Content, type Listener, planOf, say, textOf } from './reader.ts';

type Item = { id: string; status?: string } & (
  | { type: 'agent_message' | 'reasoning'; text: string }
  | { type: 'command_execution'; command: string; aggregated_output: string }
  | { type: 'file_change'; changes: { path: string }[] }
  | {
      type: 'mcp_tool_call';
      tool: string;
      arguments?: Record<string, unknown>;
      result?: { content: Content };
    }
  | { type: 'web_search'; query: string }
  | { type: 'todo_list'; items: { text: string; completed: boolean }[] }
  | { type: 'error'; message: string }
);

type Line =
  | { type: 'thread.started'; thread_id: string }
  | { type: 'item.started' | 'item.updated' | 'item.completed'; item: Item }
  | { type: 'turn.completed' }
  | { type: 'turn.failed'; error: { message: string } }
  | { type: 'error'; message: string };

export function readCodex(line: Line, listener: Listener): void {
  if (line.type === 'thread.started') listener.conversation(line.thread_id);
  if (line.type === 'turn.completed') listener.error(null);
  if (line.type === 'turn.failed') listener.error(line.error.message);
  if (line.type === 'error') listener.error(line.message);
  if ('item' in line) readItem(line.item, line.type === 'item.completed', listener);
}

function readItem(item: Item, isOver: boolean, listener: Listener): void {
  const call = (name: string, input: Record<string, unknown> | undefined, output = ''): void => {
    const result = isOver && toolResult(item.id, output, item.status === 'failed');
    listener.show({ ...toolCall(item.id, name, input), ...result });
  };
  switch (item.type) {
    case 'agent_message':
    case 'reasoning':
      if (isOver) say(listener, item.type === 'reasoning' ? 'thought' : 'message', item.text);
      break;
    case 'command_execution':
      call('bash', { command: item.command.replace(/^\S*sh -lc '([^']*)'$/, '$1') }, item.aggregated_output);
      break;
    case 'file_change':
      call('edit', { path: item.changes.map(({ path }) => path).join(', ') });
      break;
    case 'mcp_tool_call':
      call(item.tool, item.arguments ?? {}, textOf(item.result?.content));
      break;
    case 'web_search':
      call('web search', { query: item.query });
      break;
    case 'todo_list':
      listener.show(
        planOf(
          item.items.map(({ text, completed }) => ({ content: text, status: completed ? 'completed' : '' })),
        ),
      );
      break;
    case 'error':
      listener.show({ type: 'notice', level: 'info', text: item.message });
  }
}
