export const AGGREGATION_DEFAULTS = { order: 'x', limit: 1000, seriesLimit: 20 } as const;
