// Apart from the schemas, so that the browser can have these without zod.
export const MAX_PIVOT_COLUMNS = 50;
export const MAX_PIVOT_GROUPINGS = 4;
export const PIVOT_BUCKETS = ['day', 'week', 'month', 'quarter', 'year'] as const;
export const PIVOT_FUNCTIONS = ['count', 'count_distinct', 'sum', 'avg', 'min', 'max'] as const;
