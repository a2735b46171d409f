export const PARAMETER_TYPES = ['text', 'number', 'boolean', 'date', 'timestamp'] as const;
