/** A listener for Ctrl or Cmd with `key`. An editor that uses the shortcut itself keeps it by preventing the default. */
export function onShortcut(key: string, act: () => void): (event: KeyboardEvent) => void {
  return (event) => {
    const isPlain = !event.shiftKey && !event.altKey && !event.defaultPrevented;
    if (event.key !== key || !(event.metaKey || event.ctrlKey) || !isPlain) return;
    event.preventDefault();
    act();
  };
}
