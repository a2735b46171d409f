/** A JSON value as it was written. Parsing it would round long numbers, reorder keys and drop repeated ones. */
export interface JsonNode {
  /** Its place in its parent. */
  index: number;
  key?: string;
  /** Its text, or its opening bracket. */
  token: string;
  children?: JsonNode[];
}

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[^\s,:"[\]{}]+/g;

/** Undefined unless the text is a JSON object or array. */
export function jsonTree(text: string): JsonNode | undefined {
  if (!/^\s*[[{]/.test(text) || !isJson(text)) return undefined;
  const root: JsonNode = { index: 0, token: '[', children: [] };
  const open = [root];
  let key: string | undefined;
  for (const [token] of text.matchAll(TOKEN)) {
    const { token: bracket, children = [] } = open.at(-1) ?? root;
    if (token === ']' || token === '}') open.pop();
    else if (bracket === '{' && key === undefined) key = token;
    else {
      const node = {
        index: children.length,
        key,
        token,
        children: token === '[' || token === '{' ? [] : undefined,
      };
      children.push(node);
      if (node.children) open.push(node);
      key = undefined;
    }
  }
  return root.children?.[0];
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
