// The most that one result may store: each org's own choice, under the server's ceiling.
import { formatBytes } from '../../common/bytes.ts';
import { AetherError } from '../../common/errors.ts';
import type { ResultLimit } from '../../common/operations/accounts.ts';
import { operations } from '../../common/operations/index.ts';
import { type Handler, implement, MEMBER, ORG_ADMIN, type Platform } from '../platform/index.ts';
import type { Parts } from './parts.ts';

const MEBIBYTE = 1024 ** 2;
const DEFAULT_MAX_BYTES = 1024 * MEBIBYTE;

/** A ceiling that is lowered later holds over what an org chose before. */
export async function resultLimitOf({ store, config }: Platform, orgId: string): Promise<ResultLimit> {
  const row = await store.db
    .selectFrom('result_limits')
    .select('max_bytes')
    .where('org_id', '=', orgId)
    .executeTakeFirst();
  const chosen = row?.max_bytes ?? DEFAULT_MAX_BYTES;
  const ceilingBytes = config.outputLimitsMaxBytes || null;
  return { maxBytes: Math.min(chosen, ceilingBytes ?? chosen), ceilingBytes };
}

export function resultLimitHandlers({ platform }: Parts): Handler[] {
  return [
    implement(operations.orgs.resultLimit, {
      effect: 'read',
      needs: () => MEMBER,
      run: ({ caller }) => resultLimitOf(platform, caller.orgId),
    }),

    implement(operations.orgs.setResultLimit, {
      effect: 'write',
      needs: () => ORG_ADMIN,
      async run({ input: { mebibytes }, caller, transact, audit }) {
        const ceiling = platform.config.outputLimitsMaxBytes;
        const maxBytes = mebibytes * MEBIBYTE;
        if (ceiling && maxBytes > ceiling) {
          throw new AetherError(
            'invalid_input',
            `This server lets one result store at most ${formatBytes(ceiling)}.`,
            {
              remedy: 'Whoever runs it can raise AETHER_OUTPUT_LIMITS_MAX_BYTES.',
            },
          );
        }
        audit({ mebibytes });
        await transact((tx) =>
          tx
            .insertInto('result_limits')
            .values({ org_id: caller.orgId, max_bytes: maxBytes })
            .onConflict((conflict) => conflict.column('org_id').doUpdateSet({ max_bytes: maxBytes }))
            .execute(),
        );
        return resultLimitOf(platform, caller.orgId);
      },
    }),
  ];
}
