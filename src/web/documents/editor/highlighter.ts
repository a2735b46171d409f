import { common, createLowlight } from 'lowlight';

export interface Token {
  from: number;
  to: number;
  /** highlight.js's name for the kind of token, such as `keyword`. */
  kind: string;
}

type Part = ReturnType<typeof lowlight.highlight>['children'][number];

const lowlight = createLowlight(common);

/** The coloured parts of some code. A language that is not known gives none: it is never guessed. */
export function tokensOf(code: string, language: string): Token[] {
  if (!lowlight.registered(language)) return [];
  const tokens: Token[] = [];
  let offset = 0;
  const visit = (part: Part, kind: string | undefined): void => {
    if (part.type === 'element') {
      const own = /hljs-(\w+)/.exec(String(part.properties.className))?.[1];
      for (const child of part.children) visit(child, own ?? kind);
    } else if (part.type === 'text') {
      if (kind) tokens.push({ from: offset, to: offset + part.value.length, kind });
      offset += part.value.length;
    }
  };
  for (const part of lowlight.highlight(language, code).children) visit(part, undefined);
  return tokens;
}
