import katex from 'katex';
import 'katex/dist/katex.min.css';

/** In em. A rule or space cannot be made to cover the page. */
const MAX_SIZE = 30;
const MAX_LENGTH = 20_000;

/** Commands that link, load or style (`\href`, `\includegraphics`, `\htmlStyle`) need a trust that is not given. */
export function typeset(tex: string, displayMode: boolean): Element {
  if (tex.length > MAX_LENGTH) throw new Error('A formula can have at most 20,000 characters.');
  const drawn = document.createElement('span');
  try {
    katex.render(tex, drawn, {
      displayMode,
      trust: false,
      strict: 'ignore',
      maxSize: MAX_SIZE,
      errorColor: 'var(--danger)',
    });
  } catch (error) {
    throw error instanceof katex.ParseError ? new Error(error.rawMessage) : error;
  }
  return drawn;
}
