export const queryOperations = {};
