// The mail that invites, resets a password or proves an address. Its links come from the settings, never from a request.
import { newId } from '../../common/ids.ts';
import { DONE } from '../../common/operations/fields.ts';
import { operations } from '../../common/operations/index.ts';
import { type InviteMailer, issueTicket, membershipOf, originOfOrg } from '../access/index.ts';
import { queueDelivery, Refusal, requireMailServer, sendMail } from '../delivery/index.ts';
import {
  HOUR,
  implement,
  implementPublic,
  type Job,
  MEMBER,
  type Module,
  type Platform,
  spend,
} from '../platform/index.ts';

interface ResetRequest {
  email: string;
  orgSlug: string | undefined;
  at: number;
}

const MAILS_AN_HOUR = 5;
const REQUESTS_AN_HOUR = 30;

export function inviteMailer(platform: Platform): InviteMailer {
  return async (tx, by, { email, path, expiresInDays }) => {
    requireMailServer(platform.config);
    const org = await tx
      .selectFrom('orgs')
      .select('name')
      .where('id', '=', by.orgId)
      .executeTakeFirstOrThrow();
    const paragraphs = [
      `${by.name} (${by.email}) invites you to join ${org.name} on Aether.`,
      `The link works for ${expiresInDays === 1 ? 'a day' : `${expiresInDays} days`}.`,
    ];
    const message = { subject: `Join ${org.name} on Aether`, paragraphs, path };
    await queueDelivery(platform, tx, by, { to: { emails: [email] }, message });
  };
}

export function accountMail(platform: Platform): Module {
  const { config, counters, jobs, store, now } = platform;
  const reset: Job<ResetRequest> = {
    kind: 'administration.mail-reset',
    waitsOutside: true,
    run: (asked) => mailReset(platform, asked),
  };
  const limit = (key: string, most: number): Promise<void> =>
    spend(counters, { key, most, windowMs: HOUR, of: 'requests for a link' });
  const handlers = [
    implementPublic(operations.account.requestReset, {
      // The account is looked for later, so neither the answer nor its timing depends on there being one.
      async run({ input: { email }, address, orgSlug }) {
        requireMailServer(config);
        await limit(`reset-from:${address}`, REQUESTS_AN_HOUR);
        await limit(`reset-of:${email}`, MAILS_AN_HOUR);
        await store.transact((tx) => jobs.enqueue(tx, reset, { email, orgSlug, at: now() }));
        return DONE;
      },
    }),

    implement(operations.account.requestProof, {
      effect: 'write',
      needs: () => MEMBER,
      async run({ caller, transact }) {
        requireMailServer(config);
        await limit(`proof-of:${caller.userId}`, MAILS_AN_HOUR);
        await transact(async (tx) => {
          const message = {
            subject: 'Confirm your address for Aether',
            paragraphs: [
              `Open the link within a day, signed in as ${caller.email}, to confirm that this address is yours.`,
              'If you did not ask for this, ignore it.',
            ],
            path: await issueTicket(platform, tx, { kind: 'proof', user_id: caller.userId }),
          };
          await queueDelivery(platform, tx, caller, { to: { emails: [caller.email] }, message });
        });
        return DONE;
      },
    }),
  ];
  return { handlers, jobs: [reset] };
}

/** Not through the outbox, which is a member's: someone who is in no org needs their password to join one. */
async function mailReset(platform: Platform, { email, orgSlug, at }: ResetRequest): Promise<void> {
  const { store, now, log } = platform;
  const user = await store.db.selectFrom('users').select('id').where('email', '=', email).executeTakeFirst();
  if (!user || now() > at + HOUR) return;
  const member =
    (await membershipOf(store.db, { email, orgSlug })) ?? (await membershipOf(store.db, { email }));
  const message = {
    subject: 'Reset your Aether password',
    paragraphs: [
      `Open the link within an hour to choose a new password for ${email}. It works once.`,
      'If you did not ask for this, ignore it. Your password stays as it is.',
    ],
    path: await store.transact((tx) => issueTicket(platform, tx, { kind: 'mailed_reset', user_id: user.id })),
  };
  const origin = await originOfOrg(platform, store.db, member?.orgId);
  await sendMail({ config: platform.config, url: origin }, newId(), [email], message).catch(
    (err: unknown) => {
      if (!(err instanceof Refusal)) throw err;
      log.warn({ err }, 'the mail server refused a password reset');
    },
  );
}
