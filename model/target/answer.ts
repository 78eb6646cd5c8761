// The button that answers a dialog which the page has drawn itself, as OK and Cancel answer the browser's.
import { isDialog } from '../node-kinds.js';
import { descendants, type TreeNode } from '../tree.js';
import type { TreeIndex } from '../tree-index.js';
import { isField } from './labels.js';
import { folded } from './words.js';

const anyOf = (words: string, rest = '$'): RegExp => new RegExp(`^(?:${words.replaceAll(' ', '|')})${rest}`, 'u');
const AND_MORE = '(?![\\p{L}\\p{N}])';
const YES = anyOf(
  'ok okay yes confirm continue proceed ja bestätigen oui confirmer sí sì sim confirmar conferma tak да はい 确定 确认 確認 확인',
  AND_MORE,
);
const COMMITS = anyOf(
  'save apply submit update create add done accept speichern enregistrer guardar salvar 保存',
  AND_MORE,
);
const NO = anyOf("no not never nein non não nee nie нет いいえ keep stay don't", AND_MORE);
const CANCELS = anyOf(
  'cancel abort (?:go\\s)?back abbrechen annuler cancelar annulla annuleren anuluj отмена отменить キャンセル 取消 취소',
);
const CLOSES = /^(?:(?:modal )?(?:close|dismiss)(?: (?:icon|dialog|modal|window))?|schließen|fermer|cerrar|x|)$/u;
const QUESTION = /[?？؟]/;
const PRESSED_ROLES = new Set(['button', 'link', 'clickable']);
/** Outside a dialog, more new buttons than this are a view. */
const MAX_INLINE_BUTTONS = 4;

const wordsOn = ({ name = '' }: Pick<TreeNode, 'name'>): string =>
  folded(name).replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, '');

/** The cross with which a dialog begins, and its "Close". */
export function closeAlike(cross: TreeNode, other: TreeNode, tree: TreeIndex): boolean {
  const dialog = [...tree.lineage(other)].find(isDialog);
  const first = dialog && [...descendants(dialog)].find((it) => it !== dialog && it.control);
  return first === cross && [cross, other].every((it) => it.name && CLOSES.test(wordsOn(it)));
}

export interface Asking {
  /** What is on top of the page. */
  modal: readonly TreeNode[];
  /** What the last press has brought. */
  fresh: readonly TreeNode[];
  /** The name of what was pressed. */
  pressed: string;
}

/**
 * The buttons that may give this answer, of which only a lone one is to be pressed, and all that the dialog has. Only a
 * dialog that the last press brought is accepted, since the Save of an older one was not asked for.
 */
export function answersTo({ modal, fresh, pressed }: Asking, accept: boolean): { meant: TreeNode[]; all: TreeNode[] } {
  const roots = modal.length > 0 ? modal : fresh.filter(isDialog);
  const inDialog = new Set(roots.flatMap((root) => [...descendants(root)]));
  const isButton = (node: TreeNode): boolean => node.control === true && PRESSED_ROLES.has(node.role);
  const brought = roots.length > 0 ? fresh.filter((node) => inDialog.has(node)) : fresh;
  const parts = accept || brought.some(isButton) ? brought : [...inDialog];
  const pressable = parts.filter((node) => isButton(node) && ![...descendants(node)].slice(1).some(isButton));
  // A window's title bar listens for the pointer too.
  const hasButtons = pressable.filter(({ role }) => role === 'button').length > 1;
  const all = pressable.filter(({ role }) => !hasButtons || role !== 'clickable');
  const asks = parts.some(({ name = '' }) => QUESTION.test(name));
  const saying = (words: RegExp, among = all): TreeNode[] => among.filter((node) => words.test(wordsOn(node)));
  const [verb] = wordsOn({ name: pressed }).split(' ');
  // The "Cancel" that follows "Cancel order" may be either answer.
  const refusals = [saying(NO), saying(CANCELS).filter((node) => wordsOn(node) !== verb), saying(CLOSES)];
  if (roots.length === 0 && !(asks && refusals.flat().length + saying(YES).length > 0)) return { meant: [], all: [] };

  const others = all.filter((node) => !saying(CANCELS, [node])[0] && !refusals.flat().includes(node));
  const isSole = others.length === 1 && (roots.length > 0 || all.length <= MAX_INLINE_BUTTONS);
  const consents = [
    saying(YES, others),
    others.filter((node) => wordsOn(node).split(' ')[0] === verb),
    roots.length > 0 ? saying(COMMITS, others) : [],
    isSole && (asks || parts.some(isField) || saying(CANCELS).length > 0) ? others : [],
  ];
  const meant = (accept ? consents : refusals).find(({ length }) => length > 0) ?? [];
  // A cross and a "Close" do the same.
  return { meant: meant === refusals.at(-1) ? meant.slice(0, 1) : meant, all };
}
