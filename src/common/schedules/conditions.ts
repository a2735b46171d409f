/** When a schedule sends its report. */
export const CONDITIONS = ['always', 'failure', 'rows', 'never'] as const;
