export const HELPER_COMMAND = 'aether-mission';

export const MAX_MAIL_LENGTH = 16_000;

/** A call as JSON, which may spell a character in six bytes. */
export const MAX_CALL_BYTES = 128 * 1024;
export const MAX_WAITING_CALLS = 32;

/** Mail that waits in one inbox, and all that one run may send. */
export const MAX_UNACKNOWLEDGED = 100;
export const MAX_SENT = 1000;
export const MAX_OPEN_QUESTIONS = 5;
