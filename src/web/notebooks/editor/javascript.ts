import type { CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { javascriptLanguage, localCompletionSource } from '@codemirror/lang-javascript';
import type { Extension } from '@codemirror/state';
import { tableNamesInScript } from '../../../common/javascript/members.ts';
import type { NotebookSession } from '../session.ts';
import { completionFrom } from './completion.ts';
import { relationsFor } from './relations.ts';

export function javascriptFor(session: NotebookSession, cellId: string): Extension {
  /** Tables after `tables.`, parameters after `params.`, and the columns that the script reads after any other dot. */
  async function members(context: CompletionContext): Promise<CompletionResult | null> {
    const match = context.matchBefore(/[\w\])]+\.\w*/);
    if (!match || /^\d/.test(match.text)) return null;
    const [owner = ''] = match.text.split('.');
    const relations = await relationsFor(session, cellId);
    const read = tableNamesInScript(context.state.doc.toString());
    const columns = relations.flatMap(({ name, columns }) => (read.has(name.toLowerCase()) ? columns : []));
    const named =
      owner === 'tables' ? relations : owner === 'params' ? session.parameters.shown.get() : columns;
    const options = named
      .filter(({ name }) => /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name))
      .map(({ name }) => ({ label: name }));
    return { from: match.from + owner.length + 1, options, validFor: /^\w*$/ };
  }
  return [javascriptLanguage, session.mayEdit ? completionFrom([members, localCompletionSource]) : []];
}
