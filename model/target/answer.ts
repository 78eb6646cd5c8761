// The button that answers a dialog which the page has drawn itself, as OK and Cancel answer the browser's.
import { isDialog } from '../node-kinds.js';
import { descendants, type TreeNode } from '../tree.js';
import type { TreeIndex } from '../tree-index.js';
import { isDestructive } from './guess.js';
import { isField } from './labels.js';
import { folded } from './words.js';

const anyOf = (words: string, rest = '$'): RegExp => new RegExp(`^(?:${words.replaceAll(' ', '|')})${rest}`, 'u');
const AND_MORE = '(?![\\p{L}\\p{N}])';
const YES = anyOf(
  'ok okay yes confirm (?:continue|proceed)(?=$|\\sanyway) ja bestätigen oui confirmer sí sì sim confirmar conferma tak да はい 确定 确认 確認 확인',
  AND_MORE,
);
const COMMITS = anyOf(
  'save apply submit update create add done accept speichern enregistrer guardar salvar 保存',
  AND_MORE,
);
const NO = anyOf("no not never nein non não nee nie нет いいえ keep stay don't continue\\sediting", AND_MORE);
const CANCELS = anyOf(
  'cancel abort (?:go\\s)?back abbrechen annuler cancelar annulla annuleren anuluj отмена отменить キャンセル 取消 취소',
);
const CLOSES = /^(?:(?:modal )?(?:close|dismiss)(?: (?:icon|dialog|modal|window))?|schließen|fermer|cerrar|x|)$/u;
const QUESTION = /[?？؟]/;
const PRESSED_ROLES = new Set(['button', 'link', 'clickable']);
/** Outside a dialog, more new buttons than this are a view. */
const MAX_INLINE_BUTTONS = 4;
const MAX_INLINE_NODES = 30;

const wordsOn = ({ name = '' }: Pick<TreeNode, 'name'>): string =>
  folded(name).replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, '');

const verbOf = (node: Pick<TreeNode, 'name'>): string => wordsOn(node).split(' ')[0] ?? '';
const mentions = (node: TreeNode, word: string): boolean => word !== '' && wordsOn(node).includes(word);
const isIcon = (node: TreeNode): boolean => /(?:^| icon)$/.test(wordsOn(node));
const isQuestion = ({ role, name = '' }: TreeNode): boolean =>
  role !== 'link' && role !== 'button' && QUESTION.test(name);

const holdsControl = (node: TreeNode): boolean => [...descendants(node)].some(({ control }) => control);

/** The cross with which a dialog begins, and its "Close". */
export function closeAlike(cross: TreeNode, other: TreeNode, tree: TreeIndex): boolean {
  const dialog = [...tree.lineage(other)].find(isDialog);
  const first = dialog && [...descendants(dialog)].find((it) => it.control && !it.children?.some(holdsControl));
  return first === cross && [cross, other].every((it) => it.name && CLOSES.test(wordsOn(it)));
}

export interface Asking {
  /** What is on top of the page. */
  modal: readonly TreeNode[];
  /** It was there before the last press. */
  wasOpen: boolean;
  /** What the last press has brought. */
  fresh: readonly TreeNode[];
  /** The press has loaded another page. */
  hasLoaded: boolean;
  /** The name of what was pressed. */
  pressed: string;
}

/**
 * The buttons that may give this answer, of which only a lone one is to be pressed, and all that the dialog has. Only a
 * dialog that the last press brought is accepted, since the Save of an older one was not asked for.
 */
export function answersTo(asking: Asking, accept: boolean): { meant: TreeNode[]; all: TreeNode[] } {
  const { modal, fresh, pressed } = asking;
  const roots = modal.length > 0 ? modal : fresh.filter(isDialog);
  const inDialog = new Set(roots.flatMap((root) => [...descendants(root)]));
  const isButton = (node: TreeNode): boolean => node.control === true && PRESSED_ROLES.has(node.role);
  const brought = roots.length > 0 ? fresh.filter((node) => inDialog.has(node)) : askedInPage(asking);
  // A new dialog's "Delete" seems only drawn again, if the menu that led to it had one too.
  const isNew = !asking.wasOpen && roots.length > 0 && 2 * brought.length > inDialog.size;
  const parts = !isNew && (accept || brought.some(isButton)) ? brought : [...inDialog];
  const pressable = parts.filter((node) => isButton(node) && ![...descendants(node)].slice(1).some(isButton));
  // A window's title bar listens for the pointer too.
  const hasButtons = pressable.filter(({ role }) => role === 'button').length > 1;
  const all = pressable.filter(({ role }) => !hasButtons || role !== 'clickable');
  const questions = parts.filter(isQuestion);
  const saying = (words: RegExp, among = all): TreeNode[] => among.filter((node) => words.test(wordsOn(node)));
  const verb = verbOf({ name: pressed });
  // The "Cancel" that follows "Cancel order" may be either answer. Beside a Cancel, "Don't save" goes ahead.
  const refusals = [saying(CANCELS).filter((node) => wordsOn(node) !== verb), saying(NO), saying(CLOSES)];
  // A Cancel may be the label of a hidden checkbox.
  const labels = parts.filter((it) => it.role === 'text' || it.role === 'checkbox');
  const asksAgain = saying(CANCELS, labels).length > 0 && all.some((it) => verbOf(it) === verb);
  const offersChoice = asksAgain || refusals.flat().length + saying(YES).length > 0;
  if (roots.length === 0 && !offersChoice) return { meant: [], all: [] };

  const others = all.filter((node) => !saying(CANCELS, [node])[0] && !refusals.flat().includes(node));
  // Beside buttons with words, an icon is a cross or a tool, and no answer for being all that is left.
  const isCross = others.every(isIcon) && !all.every(isIcon);
  const isSole = others.length === 1 && !isCross && (roots.length > 0 || all.length <= MAX_INLINE_BUTTONS);
  const isAskedFor = (node: TreeNode): boolean =>
    !isDestructive(node.name ?? '') || isDestructive(pressed) || questions.some((it) => mentions(it, verbOf(node)));
  const consents = [
    saying(YES, others),
    others.filter((node) => verbOf(node) === verb),
    roots.length > 0 ? saying(COMMITS, others) : [],
    isSole && (questions.length > 0 || parts.some(isField) || saying(CANCELS).length > 0)
      ? others.filter(isAskedFor)
      : [],
  ];
  const meant = (accept ? consents : refusals).find(({ length }) => length > 0) ?? [];
  // A cross and a "Close" do the same.
  return { meant: meant === refusals.at(-1) ? meant.slice(0, 1) : meant, all };
}

/** A question that is in no dialog, with what goes with it. On a whole new view it must be about what was pressed. */
function askedInPage({ fresh, hasLoaded, pressed }: Asking): readonly TreeNode[] {
  if (!hasLoaded && fresh.length <= MAX_INLINE_NODES) return fresh.some(isQuestion) ? fresh : [];
  const at = fresh.findIndex((it) => isQuestion(it) && mentions(it, verbOf({ name: pressed })));
  return at < 0 ? [] : fresh.slice(at, at + MAX_INLINE_NODES);
}
