// A scripted agent that speaks the Agent Client Protocol. What it does depends on a word in the prompt.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import {
  type AgentContext,
  agent,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
  type SessionUpdate,
} from '@agentclientprotocol/sdk';

const sessionId = 'conversation-1';
const home = process.env.HOME;
const hasExpired = existsSync(`${home}/expired`);
let isResumed = false;
let isCancelled = false;
let turns = 0;

type Tell = (update: SessionUpdate) => Promise<void>;

const say = (tell: Tell, text: string) =>
  tell({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });

function plan(tell: Tell, done: number) {
  const entries = ['Read the pricing rules', 'Cap the discount', 'Run the tests'].map((content, index) => ({
    content,
    priority: 'medium' as const,
    status:
      index < done
        ? ('completed' as const)
        : index === done
          ? ('in_progress' as const)
          : ('pending' as const),
  }));
  return tell({ sessionUpdate: 'plan', entries });
}

async function edit(tell: Tell, client: AgentContext) {
  await tell({
    sessionUpdate: 'agent_thought_chunk',
    content: { type: 'text', text: 'The cap belongs in one place.' },
  });
  await say(tell, 'I will look at the **pricing rules** first.');
  await tell({
    sessionUpdate: 'tool_call',
    toolCallId: 'look',
    title: 'grep -n discount pricing.js',
    kind: 'execute',
    status: 'completed',
    content: [
      { type: 'content', content: { type: 'text', text: '```\n2:  return price * (1 - discount);\n```' } },
    ],
  });
  await plan(tell, 1);
  const oldText = 'export function total(price, discount) {\n  return price * (1 - discount);\n}\n';
  const newText = oldText.replace('- discount', '- Math.min(discount, 0.3)');
  const content = [{ type: 'diff' as const, path: '/workspace/pricing.js', oldText, newText }];
  const toolCall = { toolCallId: 'edit', title: 'Edit pricing.js', kind: 'edit' as const, content };
  await tell({ sessionUpdate: 'tool_call', ...toolCall });
  const { outcome } = await client.request('session/request_permission', {
    sessionId,
    toolCall,
    options: [
      { optionId: 'always', name: 'Always allow', kind: 'allow_always' },
      { optionId: 'yes', name: 'Allow', kind: 'allow_once' },
      { optionId: 'no', name: 'Reject', kind: 'reject_once' },
    ],
  });
  const isAllowed = outcome.outcome === 'selected' && outcome.optionId !== 'no';
  await tell({
    sessionUpdate: 'tool_call_update',
    toolCallId: 'edit',
    status: isAllowed ? 'completed' : 'failed',
  });
  if (!isAllowed) return;
  writeFileSync('pricing.js', newText);
  await plan(tell, 3);
  await say(tell, 'Discounts now stop at `30%`. ');
  await say(tell, 'See ![the chart](https://example.com/chart.png) <b>here</b>.');
}

/** Counts until the test leaves a file, and then says so with one of its own. */
async function count(tell: Tell) {
  let number = 0;
  for (; !existsSync(`${home}/enough`) && !isCancelled; await delay(10)) await say(tell, `${++number} `);
  rmSync(`${home}/enough`, { force: true });
  await say(tell, 'end');
  writeFileSync(`${home}/counted`, String(number));
}

agent({ name: 'scripted' })
  .onRequest('initialize', () => ({
    protocolVersion: PROTOCOL_VERSION,
    agentCapabilities: { loadSession: true },
  }))
  .onRequest('session/new', () => {
    if (hasExpired) throw RequestError.authRequired();
    return { sessionId };
  })
  .onRequest('session/load', async ({ client }) => {
    isResumed = true;
    await say((update) => client.notify('session/update', { sessionId, update }), 'Replayed.');
    return {};
  })
  .onNotification('session/cancel', () => {
    isCancelled = true;
  })
  .onRequest('session/prompt', async ({ params, client }) => {
    const tell: Tell = (update) => client.notify('session/update', { sessionId, update });
    const text = params.prompt.map((block) => (block.type === 'text' ? block.text : '')).join('');
    isCancelled = false;
    if (/discount/i.test(text)) await edit(tell, client);
    else if (text === 'Count') await count(tell);
    else if (text === 'Spell')
      for (const letter of `It is ${process.env.TOKEN}. s3cr`) await say(tell, letter);
    else await say(tell, `${isResumed ? 'Resumed' : 'New'}: ${text}`);
    const amount = 0.25 * ++turns + (isResumed ? 0.25 : 0);
    await tell({ sessionUpdate: 'usage_update', used: 1, size: 2, cost: { amount, currency: 'USD' } });
    return { stopReason: isCancelled ? 'cancelled' : 'end_turn' };
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin) as ReadableStream));
