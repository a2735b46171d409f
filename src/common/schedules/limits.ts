export const MAX_SCHEDULES_A_MEMBER = 200;
export const MAX_RECIPIENTS = 20;
export const KEPT_FIRINGS = 100;
/** Of the kept firings, this many keep their results, as far as those fit in `KEPT_RESULT_BYTES`. */
export const FIRINGS_WITH_RESULTS = 10;
export const KEPT_RESULT_BYTES = 1024 ** 3;
