import type { Control } from '../../common/supervisor/conduit-protocol.ts';

/** What a conduit leads to. */
export interface Backend {
  /** Its exit code, once it has written its last. */
  ended: Promise<number>;
  control?(message: Control): void;
  /** The server has gone. Does nothing to a backend that has ended. */
  hangUp(): void;
}
