/** What a delivered commit says of itself. Released commits hold these, so they never change. */
export const TRAILERS = {
  mission: 'Aether-Mission',
  task: 'Aether-Task',
  submission: 'Aether-Submission',
  run: 'Aether-Run',
  approver: 'Approved-by',
} as const;
