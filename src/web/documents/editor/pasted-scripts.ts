const PLAIN = '0123456789+-−()n';
const RAISED = '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾ⁿ';
const LOWERED = '₀₁₂₃₄₅₆₇₈₉₊₋₋₍₎ₙ';

/** Markdown cannot raise or lower text, and 10⁶ must not become 106. So such numbers get Unicode's characters. */
export function withScriptDigits(html: string): string {
  if (!/<su[bp]|vertical-align/i.test(html) || html.includes('data-aether=')) return html;
  const page = new DOMParser().parseFromString(html, 'text/html');
  for (const element of page.querySelectorAll<HTMLElement>('sup, sub, span[style]')) {
    const position = element.localName === 'span' ? element.style.verticalAlign : element.localName;
    const isNumber = [...element.textContent].every((character) => PLAIN.includes(character));
    if (!position.startsWith('su') || !isNumber) continue;
    const script = position === 'sub' ? LOWERED : RAISED;
    const texts = page.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const text = texts.currentNode as Text;
      text.data = [...text.data].map((character) => script[PLAIN.indexOf(character)]).join('');
    }
  }
  return page.documentElement.outerHTML;
}
