import { SECRET_MASK } from '../../model/action.js';
import type { SourceEvent } from '../../model/event.js';
import type { WirePatch } from '../probe/protocol.js';
import type { RawNode, RawTree } from './raw-tree.js';
import type { Secrets } from './secrets.js';

type PatchEvent = Omit<Extract<SourceEvent, { type: 'patch' }>, 'time'>;

/** Call before a patch is applied. */
export function learnSecrets(secrets: Secrets, patch: WirePatch): void {
  for (const { secret, fields } of patch.nodes) if (secret && fields.value) secrets.addPartial(fields.value);
}

/** A patch that has been applied to `tree`, as a subscriber may see it. */
export function maskedPatch(secrets: Secrets, tree: RawTree, patch: WirePatch): PatchEvent {
  const pieces = secrets.any ? piecesIn(secrets, tree, patch) : undefined;
  const nodes = patch.nodes.map(({ id, fields, children, secret }) => {
    const name = pieces?.get(id);
    const own = name ? { ...fields, name } : fields;
    return { id, children, fields: secrets.maskAll(secret && own.value ? { ...own, value: SECRET_MASK } : own) };
  });
  return { type: 'patch', document: tree.key, nodes, removed: patch.removed };
}

/** The masks, by id, of the nodes that show a part of a secret. One that is being typed comes a part to a patch. */
function piecesIn(secrets: Secrets, tree: RawTree, patch: WirePatch): Map<string, string> {
  const pieces = new Map<string, string>();
  const parents = new Set<RawNode | undefined>();
  for (const { id, fields } of patch.nodes) {
    const isDrawn = !fields.control || fields.role === 'clickable';
    if (isDrawn && fields.name && secrets.isBeingTyped(fields.name)) pieces.set(id, SECRET_MASK);
    parents.add(tree.get(id)?.parent);
  }
  for (const parent of parents) {
    const siblings = parent?.children ?? [];
    for (const [place, mask] of secrets.piecesAmong(siblings.map(({ fields }) => fields)))
      pieces.set((siblings[place] as RawNode).id, mask);
  }
  return pieces;
}
