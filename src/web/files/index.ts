/** The one browser and editor, for a home, a branch or a run. Load it lazily. */
export { FileBrowser } from './file-browser.tsx';
