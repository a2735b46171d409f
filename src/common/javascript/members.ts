// Each may be left open, so that no stretch of the code is read twice.
const COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/;
const STRING = /'(?:[^'\\\n]|\\.)*'?|"(?:[^"\\\n]|\\.)*"?/;
const TEMPLATE = /`(?<template>(?:[^`\\]|\\[\s\S])*)`?/;
const NAME = '[\\p{L}_][\\p{L}\\p{N}_]*';

/**
 * The members that JavaScript code takes from a global: `object.a`, `object['a']`, `{ a, b: c } = object`.
 * It reads no more of the language than comments and strings, so a script must be told of a name that it missed.
 */
export function membersIn(code: string, object: 'tables' | 'params'): Set<string> {
  const member = `(?<![\\w$]|[^.]\\.)${object}\\s*(?:\\??\\.\\s*(?<name>${NAME})|\\[\\s*['"](?<key>[^'"\\n]+)['"])`;
  const destructured = `\\{(?<names>[^{}]*)\\}\\s*=\\s*${object}\\b(?!\\s*[.[])`;
  const names = new Set<string>();
  function collect(text: string, skipped: RegExp[]): void {
    const pattern = new RegExp(
      [member, destructured, ...skipped.map(({ source }) => source)].join('|'),
      'gu',
    );
    for (const { groups = {} } of text.matchAll(pattern)) {
      const listed = groups.names?.split(',').map((entry) => entry.match(new RegExp(NAME, 'u'))?.[0]) ?? [];
      for (const name of [groups.name, groups.key, ...listed]) if (name) names.add(name);
      if (groups.template) collect(groups.template, []);
    }
  }
  if (code.includes(object)) collect(code, [COMMENT, STRING, TEMPLATE]);
  return names;
}

/** The tables that a script reads, in lower case. */
export function tableNamesInScript(code: string): Set<string> {
  return new Set([...membersIn(code, 'tables')].map((name) => name.toLowerCase()));
}
