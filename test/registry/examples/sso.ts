import { onTestFinished } from 'vitest';
import { operations } from '../../../src/common/operations/index.ts';
import { finish } from '../../sso/trips.ts';
import { startOidc } from '../../support/oidc.ts';
import { example } from '../example.ts';

const { sso, 'shared-sso': sharedSso, identities, newcomers } = operations;

const app = () => ({ name: crypto.randomUUID(), kind: 'github', clientId: 'app', clientSecret: 'secret' });

/** A shared provider at which anybody may ask to join. */
async function openProvider({ admin }) {
  const oidc = await startOidc([(await admin.api['shared-sso'].list({})).redirectUri]);
  onTestFinished(oidc.stop);
  const name = crypto.randomUUID();
  oidc.people.set(name, { email: `${name}@example.com` });
  const { id } = await admin.api['shared-sso'].create({ name, ...oidc.settings });
  await admin.api.sso.admit({ provider: id, enabled: true, approval: true });
  const back = async ({ url, secret }) => ({ callback: await oidc.visit(url, { sub: name }), secret });
  return {
    id,
    back,
    signIn: async () => back(await admin.api.sso.start({ providerId: id, orgId: admin.org.id })),
  };
}

async function onNewcomer(world) {
  await finish(world.server.url, await (await openProvider(world)).signIn());
  return { input: { id: (await world.admin.api.newcomers.list({})).items.at(-1).id }, allowed: 'orgAdmin' };
}

export const examples = [
  ...[
    [sso, 'sso', 'orgAdmin', [sso.admit]],
    [sharedSso, 'shared-sso', 'platformAdmin', []],
  ].flatMap(([verbs, noun, allowed, more]) => [
    example(verbs.list, async () => ({ input: {}, allowed })),
    example(verbs.create, async () => ({ input: app(), allowed })),
    ...[verbs.update, verbs.delete, ...more].map((operation) =>
      example(operation, async ({ admin }) => ({
        input: { provider: (await admin.api[noun].create(app())).id },
        allowed,
      })),
    ),
  ]),
  example(sso.options, async () => ({ input: {}, allowed: 'anyone' })),
  example(sso.start, async (world) => ({
    input: { providerId: (await openProvider(world)).id },
    allowed: 'anyone',
  })),
  example(sso.finish, async (world) => ({
    input: await (await openProvider(world)).signIn(),
    allowed: 'anyone',
  })),
  example(identities.list, async () => ({ input: {}, allowed: 'member' })),
  example(identities.link, async (world) => ({
    input: { providerId: (await openProvider(world)).id },
    allowed: 'member',
  })),
  example(identities.unlink, async (world) => {
    const { id, back } = await openProvider(world);
    const { api } = world.admin;
    await finish(world.server.url, await back(await api.identities.link({ providerId: id })));
    return { input: { id: (await api.identities.list({})).items[0].id }, allowed: 'owner' };
  }),
  example(newcomers.list, async () => ({ input: {}, allowed: 'orgAdmin' })),
  example(newcomers.approve, onNewcomer),
  example(newcomers.decline, onNewcomer),
];
