import { z } from 'zod';
import type { JsonDocument } from '../../../model/input/json.js';
import type { NodeFields } from '../../../model/tree.js';
import { checkDepth, checked } from '../checked.js';
import type { ForeignNode } from '../recording.js';
import { shaped, textNode, withoutLabels } from '../shape.js';
import { AriaNode } from './format.js';

export function nodesOf(document: JsonDocument): ForeignNode[] {
  const place = (): string => document.placeOf([]);

  function convert(value: unknown, depth: number): ForeignNode[] {
    checkDepth(depth, place);
    if (typeof value === 'string') return textNode(value);
    const node = checked(AriaNode, { value, placeOf: place });
    if (node.role === 'text') return textNode(node.text ?? node.name ?? '');
    const children = (node.children ?? [node.text ?? '']).flatMap((child) => convert(child, depth + 1));
    const [only] = children;
    if (only && node.text !== undefined) only.box = node.box;
    return shaped({ fields: fieldsOf(node), children, box: node.box, focused: node.active });
  }

  return withoutLabels(checked(z.array(z.unknown()), document).flatMap((node) => convert(node, 0)));
}

function fieldsOf(node: AriaNode): NodeFields {
  const { role, name, text, level, checked, pressed, expanded, placeholder, url } = node;
  const fields: NodeFields = { role, ...(name && { name }), ...(role === 'heading' && { level }) };
  // A field's value is kept to the letter, since it may have to be recognised as a secret.
  if (text && /^(textbox|searchbox|spinbutton)$/.test(role)) fields.value = text;
  if (checked) fields.checked = checked;
  if (pressed) fields.pressed = pressed;
  if (expanded) fields.expanded = expanded;
  if (placeholder && placeholder !== name) fields.placeholder = placeholder;
  if (url) fields.href = url;
  for (const flag of ['disabled', 'required', 'selected', 'invalid'] as const) if (node[flag]) fields[flag] = true;
  return fields;
}
