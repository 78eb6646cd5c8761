import { SECRET_MASK } from '../../model/action.js';
import type { SourceEvent } from '../../model/event.js';
import type { WirePatch } from '../probe/protocol.js';
import type { RawTree } from './raw-tree.js';
import type { Secrets } from './secrets.js';

type PatchEvent = Omit<Extract<SourceEvent, { type: 'patch' }>, 'time'>;

/** Call before a patch is applied. */
export function learnSecrets(secrets: Secrets, patch: WirePatch): void {
  for (const { secret, fields } of patch.nodes) if (secret && fields.value) secrets.addPartial(fields.value);
}

/** A patch that has been applied to `tree`, as a subscriber may see it. */
export function maskedPatch(secrets: Secrets, tree: RawTree, patch: WirePatch): PatchEvent {
  const nodes = patch.nodes.map(({ id, fields, children, secret }) => ({
    id,
    children,
    fields: secrets.maskAll(secret && fields.value ? { ...fields, value: SECRET_MASK } : fields),
  }));
  return { type: 'patch', document: tree.key, nodes, removed: patch.removed };
}
