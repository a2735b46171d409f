export const BOARD_COLUMNS = ['needs-you', 'working', 'finished'] as const;
export type BoardColumn = (typeof BOARD_COLUMNS)[number];

/** Sent by the board's socket on connecting, and whenever the member's board may have changed. */
export interface BoardNews {
  /** How many runs are under Needs you, with no filter. */
  needsYou: number;
}
