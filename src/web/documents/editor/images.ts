// Images: showing those that the document holds, and pasting, dropping or choosing new ones.
import { DOMSerializer, type Node, type Slice } from '@tiptap/pm/model';
import { Plugin, Selection } from '@tiptap/pm/state';
import type { EditorView, NodeView } from '@tiptap/pm/view';
import { ATTACHMENT_SCHEME, attachmentsNamedIn, IMAGE_TYPES } from '../../../common/attachments.ts';
import { nameOf } from '../../../common/documents/schema.ts';
import { api } from '../../api/index.ts';
import { isImage, pastedImages, uploadImages } from '../../attachments/index.ts';
import { pickFiles, toast, toastError } from '../../ui/index.ts';
import { homeOfImages } from './clipboard-html.ts';
import { bookmark } from './collaboration.ts';
import { element, ignoring, ofKind } from './elements.ts';
import { imageLabel, linkAttributes } from './html.ts';

/** The name of the stored image that an address stands for. */
function storedName(src: string): string | undefined {
  const [name] = attachmentsNamedIn([`](${src}`]);
  return name && src === ATTACHMENT_SCHEME + name ? name : undefined;
}

/** Where a stored image is, by its name. */
export type ImageAddress = (name: string) => string | Promise<string>;

/** Where the browser may load an image from: the document's own store, or the address itself if that holds it. */
function sourceOf(src: string, addressOf: ImageAddress): ReturnType<ImageAddress> | undefined {
  const name = storedName(src);
  if (name) return addressOf(name);
  return Object.values(IMAGE_TYPES).some((type) => src.startsWith(`data:${type};base64,`)) ? src : undefined;
}

export function imageView(node: Node, addressOf: ImageAddress): NodeView {
  const { alt, title, link } = node.attrs;
  const src = sourceOf(node.attrs.src, addressOf);
  if (!src) return { dom: DOMSerializer.renderSpec(document, imageLabel(node)).dom as HTMLElement };
  const image = element('img', { loading: 'lazy', alt, title: title ?? '' });
  const frame = link
    ? DOMSerializer.renderSpec(document, ['a', linkAttributes(link.href, link.title)]).dom
    : element('span');
  const dom = ofKind('picture', frame as HTMLElement);
  const showMissing = (): void =>
    image.replaceWith(ofKind('image', element('span', {}, `Image not in this document${alt && `: ${alt}`}`)));
  image.onerror = showMissing;
  Promise.resolve(src).then((address) => image.setAttribute('src', address), showMissing);
  dom.append(image);
  return { dom, ignoreMutation: ignoring(dom).ignoreMutation };
}

/** At `position`, wherever editing has moved that by the time the images are stored. */
async function addImages(
  view: EditorView,
  documentId: string,
  files: File[],
  position: number,
): Promise<void> {
  const place = bookmark(view, position);
  const uploaded = await uploadImages(documentId, files);
  if (uploaded.length === 0 || view.isDestroyed) return;
  const { tr, doc, schema } = view.state;
  const images = uploaded.map((attrs) => schema.node('image', attrs));
  const $at = doc.resolve(place() ?? doc.content.size);
  const { parent } = $at;
  // Images get a paragraph of their own, unless they are put in an empty one, or in a cell.
  const isInline =
    nameOf(parent) === 'paragraph' && (parent.childCount === 0 || nameOf($at.node(-1)) === 'tableCell');
  const at = isInline || !parent.isTextblock ? $at.pos : $at.after();
  tr.insert(at, isInline ? images : schema.node('paragraph', null, images));
  if (view.state.selection.head === $at.pos)
    tr.setSelection(Selection.near(tr.doc.resolve(tr.mapping.map(at)), -1));
  view.dispatch(tr);
}

export async function chooseImages(view: EditorView, documentId: string): Promise<void> {
  const files = await pickFiles({ accept: Object.values(IMAGE_TYPES), multiple: true });
  view.focus();
  await addImages(view, documentId, files, view.state.selection.head);
}

/** Holds back a paste of another document's images until this one has them too. They keep their names. */
function pasteWithImages(view: EditorView, documentId: string, html: string, { content }: Slice): boolean {
  const home = homeOfImages(html);
  if (!home || home === documentId) return false;
  const names = new Set<string>();
  content.descendants((node) => {
    const name = nameOf(node) === 'image' && storedName(node.attrs.src);
    if (name) names.add(name);
  });
  if (names.size === 0) return false;
  const { selection } = view.state;
  const place = bookmark(view, selection.head);
  const copy = async (name: string): Promise<unknown> => {
    const image = await api.attachments.download({ id: home, name });
    return api.attachments.upload({ id: documentId }, { body: await image.blob() });
  };
  void Promise.all([...names].map((name) => copy(name).catch(toastError))).then(() => {
    if (view.isDestroyed) return;
    const { tr, doc } = view.state;
    if (!view.state.selection.eq(selection))
      view.dispatch(tr.setSelection(Selection.near(doc.resolve(place() ?? doc.content.size))));
    view.pasteHTML(html);
  });
  return true;
}

export function imageFiles(documentId: string): Plugin {
  return new Plugin({
    props: {
      handlePaste(view, { clipboardData }, slice) {
        if (pasteWithImages(view, documentId, clipboardData?.getData('text/html') ?? '', slice)) return true;
        const images = clipboardData ? pastedImages(clipboardData) : [];
        if (images.length === 0) return refuseFiles(clipboardData);
        view.dispatch(view.state.tr.deleteSelection());
        void addImages(view, documentId, images, view.state.selection.head);
        return true;
      },
      handleDrop(view, { dataTransfer, clientX: left, clientY: top }) {
        // An image that is dragged within the text comes as a file too.
        const images = view.dragging ? [] : [...(dataTransfer?.files ?? [])].filter(isImage);
        if (images.length === 0) return refuseFiles(dataTransfer);
        void addImages(
          view,
          documentId,
          images,
          view.posAtCoords({ left, top })?.pos ?? view.state.selection.head,
        );
        return true;
      },
    },
  });
}

function refuseFiles(data: DataTransfer | null): boolean {
  const hasOnlyFiles =
    Boolean(data?.files.length) && !data?.types.some((type) => /^text\/(plain|html)$/.test(type));
  if (hasOnlyFiles) {
    toast('A document holds no files but images.', {
      description: 'Drop a Markdown file on the Library to import it.',
    });
  }
  return hasOnlyFiles;
}
