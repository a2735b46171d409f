import { on, once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { PROVIDERS, type Provider, type ScriptedModel, startModel } from '../../test/support/model.ts';
import { firstAdmin, type Person, socketOf } from '../../test/support/people.ts';
import { spawnServer } from '../../test/support/servers.ts';
import { type Measure, median } from '../measure.ts';

const TARGET_MS = 10;
const TOKENS = 100;
const TOKEN_GAP_MS = 10;
const STEPS = 49;
const LATE_STEP = 40;
const SHORT_CHATS = 8;
const SHORT_STEPS = 4;

/** What a model says before each call, so that 40 steps make a prompt of about 20,000 tokens. */
const REMARK = 'The totals by region agree with the ledger, so the next table can be checked. '.repeat(25);

/** From the model's write of each token until `hear` is given text that holds it. */
async function tokenDelay(
  model: ScriptedModel,
  read: (hear: (text: string) => void) => Promise<unknown>,
): Promise<number> {
  const writtenAt: number[] = [];
  const delays: number[] = [];
  async function* tokens(): AsyncGenerator<string> {
    for (let token = 0; token < TOKENS; token++) {
      writtenAt.push(performance.now());
      yield `<${token}> `;
      await setTimeout(TOKEN_GAP_MS);
    }
  }
  model.script({ text: tokens() });
  await read((text) => {
    const now = performance.now();
    for (const [, token] of text.matchAll(/<(\d+)>/g))
      delays[Number(token)] ??= now - (writtenAt[Number(token)] as number);
  });
  return median(delays);
}

/** For each step, from when the model has only its tool call left to write until it has read the next request. */
async function stepDelays(
  model: ScriptedModel,
  steps: number,
  drive: () => Promise<unknown>,
): Promise<number[]> {
  const delays: number[] = [];
  let calledAt: number | undefined;
  async function* remark(): AsyncGenerator<string> {
    yield REMARK;
    await setTimeout(TOKEN_GAP_MS);
    calledAt = performance.now();
  }
  model.script();
  model.always(() => {
    if (calledAt !== undefined) delays.push(performance.now() - calledAt);
    return delays.length < steps ? { text: remark(), calls: [['list_connectors', {}]] } : { text: 'Done.' };
  });
  await drive();
  if (delays.length !== steps) throw new Error(`The chat took ${delays.length} steps, not ${steps}.`);
  return delays;
}

/** The least that any client does: one request, read to its end. */
async function askBare(
  model: ScriptedModel,
  provider: Provider,
  body: unknown,
  hear?: (text: string) => void,
): Promise<void> {
  const path = provider === 'anthropic' ? 'messages' : 'chat/completions';
  const response = await fetch(`${model.baseUrl}/${path}`, { method: 'POST', body: JSON.stringify(body) });
  for await (const chunk of response.body ?? []) hear?.(Buffer.from(chunk).toString());
}

/** A turn in a new chat, with a reader on its socket, as when a browser is open. */
async function askAether(admin: Person, modelId: string, hear?: (text: string) => void): Promise<void> {
  const { id } = await admin.api.chats.create({ modelId });
  const socket = socketOf(admin, `/chats/${id}`);
  await once(socket, 'message');
  socket.on('message', (frame) => hear?.(String(frame)));
  const frames = on(socket, 'message', { close: ['close'] });
  await admin.api.chats.send({ id, text: 'Check the totals' });
  for await (const [frame] of frames) if (String(frame).includes('"turn-ended"')) break;
  socket.close();
}

async function measureWith(admin: Person, model: ScriptedModel, provider: Provider): Promise<Measure[]> {
  const { id } = await model.addTo(admin, provider);
  const long = await stepDelays(model, STEPS, () => askAether(admin, id));
  const bodies = model.requests.map(({ body }) => body);
  const bare = await stepDelays(model, STEPS, async () => {
    for (const body of bodies) await askBare(model, provider, body);
  });
  const short: number[] = [];
  for (let chat = 0; chat < SHORT_CHATS; chat++)
    short.push(...(await stepDelays(model, SHORT_STEPS, () => askAether(admin, id))));
  const token = await tokenDelay(model, (hear) => askAether(admin, id, hear));
  const bareToken = await tokenDelay(model, (hear) => askBare(model, provider, bodies[0], hear));
  const added = (name: string, value: number, baseline: number): Measure => ({
    name: `${name}, ${provider} (baseline: a bare client)`,
    value,
    unit: 'ms',
    baseline,
    target: baseline + TARGET_MS,
  });
  return [
    added('A streamed token', token, bareToken),
    added('A tool call', median(short), median(bare.slice(0, SHORT_STEPS))),
    added(`A tool call ${LATE_STEP} steps in`, median(long.slice(LATE_STEP)), median(bare.slice(LATE_STEP))),
  ];
}

export async function measure(): Promise<Measure[]> {
  const [server, model] = await Promise.all([spawnServer(), startModel()]);
  try {
    const admin = await firstAdmin(server);
    const measures: Measure[] = [];
    for (const provider of PROVIDERS) measures.push(...(await measureWith(admin, model, provider)));
    return measures;
  } finally {
    await Promise.all([server.stop(), model.stop()]);
  }
}
