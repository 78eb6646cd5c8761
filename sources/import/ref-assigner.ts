import { createHash } from 'node:crypto';
import { TEXT_ROLES } from '../../model/roles.js';
import { groupBy } from '../../model/sequence.js';
import type { ForeignNode, ForeignPage } from './recording.js';

const digests = new WeakMap<ForeignNode, string>();

function digestOf(node: ForeignNode): string {
  const digest =
    digests.get(node) ??
    createHash('sha1')
      .update(JSON.stringify([node.fields, node.children.map(digestOf)]))
      .digest('base64');
  digests.set(node, digest);
  return digest;
}

/** From the surest sign of being the same node to the weakest. A named control is never matched by role alone. */
const LIKENESSES: ((node: ForeignNode) => string | undefined)[] = [
  ({ identity, fields }) => identity && `${fields.role} ${identity}`,
  digestOf,
  ({ fields }) => fields.name && `${fields.role} ${fields.name}`,
  ({ fields, box }) => box && `${fields.role} ${box.x} ${box.y}`,
  ({ fields }) => (fields.control && fields.name ? undefined : fields.role),
];

/** Gives refs to a recording's pages, one after another. A node that is still there keeps its ref. */
export class RefAssigner {
  readonly #refs = new WeakMap<ForeignNode | ForeignPage, string>();
  readonly #last = { e: 0, t: 0 };
  #page: ForeignPage | undefined;

  follow(page: ForeignPage): void {
    const old = this.#page?.document === page.document ? this.#page : undefined;
    this.#refs.set(page, old ? this.refOf(old) : this.#fresh('t'));
    this.#assign(page.nodes, old?.nodes ?? []);
    this.#page = page;
  }

  refOf(node: ForeignNode | ForeignPage): string {
    return this.#refs.get(node) as string;
  }

  #assign(nodes: readonly ForeignNode[], earlier: readonly ForeignNode[]): void {
    const twins = twinsAmong(nodes, earlier);
    for (const node of nodes) {
      const twin = twins.get(node);
      const { role } = node.fields;
      this.#refs.set(node, twin ? this.refOf(twin) : this.#fresh(role === 'text' || TEXT_ROLES.has(role) ? 't' : 'e'));
      this.#assign(node.children, twin?.children ?? []);
    }
  }

  #fresh(prefix: 'e' | 't'): string {
    return `${prefix}${++this.#last[prefix]}`;
  }
}

/** Equal siblings pair off in order. */
function twinsAmong(nodes: readonly ForeignNode[], earlier: readonly ForeignNode[]): Map<ForeignNode, ForeignNode> {
  const twins = new Map<ForeignNode, ForeignNode>();
  const free = new Set(earlier.toReversed());
  for (const likeness of LIKENESSES) {
    if (free.size === 0) break;
    const candidates = groupBy(free, likeness);
    for (const node of nodes) {
      const key = twins.has(node) ? undefined : likeness(node);
      const twin = key ? candidates.get(key)?.pop() : undefined;
      if (!twin) continue;
      twins.set(node, twin);
      free.delete(twin);
    }
  }
  return twins;
}
