import { ACCESS_TOPIC, afterCommit, type Platform, type Tx } from '../platform/index.ts';

/** Has every socket of an org recheck its access once `tx` commits, without waiting for its two seconds. */
export function recheckAccess({ bus }: Platform, tx: Tx, orgId: string): void {
  afterCommit(tx, () => bus.publish(ACCESS_TOPIC, orgId));
}
