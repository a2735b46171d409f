import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { type ScriptedModel, startModel } from '../support/model.ts';
import { addMember, firstAdmin, type Person, socketOf } from '../support/people.ts';
import { type InProcessServer, type ServerOptions, startTestServer } from '../support/servers.ts';

/** A server, two people and a scripted model, for one suite. */
export function withAssistant(options: ServerOptions = {}) {
  const world = {} as { server: InProcessServer; model: ScriptedModel; admin: Person; member: Person };
  beforeAll(async () => {
    [world.server, world.model] = await Promise.all([startTestServer(options), startModel()]);
    world.admin = await firstAdmin(world.server);
    world.member = await addMember(world.admin);
    await world.model.addTo(world.admin, 'anthropic');
  });
  afterAll(() => Promise.all([world.server.stop(), world.model.stop()]));
  return world;
}

/** A new chat, and short ways to talk in it and to read its log. */
export async function startChat({ api }: Person, settings = {}) {
  const { id } = await api.chats.create(settings);
  const events = async (type?: string) =>
    (await api.chats.events({ id })).items
      .map(({ event }) => event)
      .filter((event) => !type || event.type === type);
  const last = async (type: string) => (await events(type)).at(-1);
  return {
    id,
    events,
    last,
    say: (text: string, more = {}) => api.chats.send({ id, text, wait: true, ...more }),
    respond: async (response) =>
      api.chats.respond({
        id,
        callId: (await events()).findLast((event) => event.callId).callId,
        wait: true,
        ...response,
      }),
  };
}

/** Follows a chat's socket, as a browser does. */
export function follow(person: Person, id: string, after = 0) {
  const socket = socketOf(person, `/chats/${id}?after=${after}`);
  const seen = { socket, events: [], closed: undefined as number | undefined, text: () => '' };
  socket.on('message', (frame) => seen.events.push(...JSON.parse(String(frame))));
  socket.on('close', (code) => Object.assign(seen, { closed: code }));
  socket.on('error', () => socket.terminate());
  seen.text = () => seen.events.flatMap(({ event }) => (event.type === 'delta' ? event.text : [])).join('');
  onTestFinished(() => socket.terminate());
  return seen;
}
