export const notebookOperations = {};
