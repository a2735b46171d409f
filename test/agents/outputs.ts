// One small turn, in the shape that each program prints it: a thought, a command, a last word, and where the
// program names one, a cost of five cents. Then how each says that its login has expired.

const ID = 'conversation-7';
const command = 'npm test';
const output = '3 passed\n';
const thought = 'Tests first.';
export const LAST_WORD = 'All tests pass.';

const claude = (type: string, block: object) => ({ type, message: { content: [block] } });
const codex = (item: object) => ({ type: 'item.completed', item });
const opencode = (type: string, part: object) => ({ type, sessionID: ID, part });
const pi = (fields: object) => ({
  type: 'message_end',
  message: { role: 'assistant', content: [], ...fields },
});

const PI = {
  turn: [
    { type: 'session', id: ID },
    pi({ content: [{ type: 'thinking', thinking: thought }], usage: { cost: { total: 0.02 } } }),
    { type: 'tool_execution_start', toolCallId: 'a', toolName: 'bash', args: { command } },
    { type: 'tool_execution_end', toolCallId: 'a', result: { content: [{ type: 'text', text: output }] } },
    pi({ content: [{ type: 'text', text: LAST_WORD }], usage: { cost: { total: 0.03 } } }),
  ],
  expired: [pi({ errorMessage: '401 {"type":"error","error":{"message":"The key is too old."}}' })],
};

export const OUTPUTS = {
  claude: {
    turn: [
      { type: 'system', subtype: 'init', session_id: ID },
      claude('assistant', { type: 'thinking', thinking: thought }),
      claude('assistant', { type: 'tool_use', id: 'a', name: 'Bash', input: { command } }),
      claude('user', { type: 'tool_result', tool_use_id: 'a', content: output }),
      claude('assistant', { type: 'text', text: LAST_WORD }),
      {
        type: 'result',
        is_error: false,
        total_cost_usd: 9,
        model_usage_since_last_result: { large: { costUSD: 0.04 }, small: { costUSD: 0.01 } },
      },
    ],
    expired: [{ type: 'result', is_error: true, result: 'API Error: 401 The key is too old.' }],
  },
  codex: {
    turn: [
      { type: 'thread.started', thread_id: ID },
      { type: 'error', message: 'Reconnecting after status 429' },
      codex({ id: 'a', type: 'reasoning', text: thought }),
      codex({
        id: 'b',
        type: 'command_execution',
        command: `bash -lc '${command}'`,
        aggregated_output: output,
      }),
      codex({ id: 'c', type: 'agent_message', text: LAST_WORD }),
      { type: 'turn.completed' },
    ],
    expired: [{ type: 'turn.failed', error: { message: 'status 401 The key is too old.' } }],
  },
  opencode: {
    turn: [
      opencode('reasoning', { text: thought }),
      opencode('tool_use', {
        callID: 'a',
        tool: 'bash',
        state: { status: 'completed', input: { command }, output },
      }),
      opencode('step_finish', { cost: 0.02 }),
      opencode('text', { text: LAST_WORD }),
      opencode('step_finish', { cost: 0.03 }),
    ],
    expired: [
      {
        type: 'error',
        error: { name: 'APIError', data: { statusCode: 401, message: 'The key is too old.' } },
      },
    ],
  },
  pi: PI,
  omp: PI,
};
