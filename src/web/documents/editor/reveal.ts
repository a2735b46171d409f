import { Plugin } from '@tiptap/pm/state';

/** The event that asks the tabs around an element to show it. */
export const REVEAL = 'aether-reveal';

export function openTabsAround(target: Node): void {
  target.dispatchEvent(new Event(REVEAL, { bubbles: true }));
}

/** Opens the tabs that hide an element, and scrolls to it. */
export function reveal(target: Element, block: ScrollLogicalPosition = 'start'): void {
  openTabsAround(target);
  target.scrollIntoView({ block });
}

/** Nobody types, or undoes, in a tab that they cannot see. */
export function openTabOfCaret(): Plugin {
  return new Plugin({
    view: () => ({
      update(view, before) {
        const { $head } = view.state.selection;
        if ($head.depth < 3 || !view.hasFocus() || view.state.selection.eq(before.selection)) return;
        const block = view.nodeDOM($head.before());
        if (!(block instanceof Element && block.closest('[hidden]'))) return;
        reveal(block, 'nearest');
        view.focus();
      },
    }),
  });
}
