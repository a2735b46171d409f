/** How the page lists the tables that were dropped on a notebook. */
export function tablesInput(notebookId: string): { parentId: string; limit: number } {
  return { parentId: notebookId, limit: 500 };
}
