// As much of Playwright's private trace format as we read.
import { z } from 'zod';
import { Box, Size } from '../../../model/geometry.js';
import { NativeDialog } from '../../../model/state.js';

/** Aria and screen snapshots came with 9. */
export const TRACE_VERSIONS = { oldest: 9, newest: 10 };

const ofCall = { callId: z.string(), phase: z.string(), pageId: z.string() };

export const EVENTS = {
  'context-options': z.object({
    version: z.number(),
    title: z.string().optional(),
    options: z.object({ viewport: Size.nullish() }).optional(),
  }),
  before: z.object({
    callId: z.string(),
    startTime: z.number(),
    class: z.string().default(''),
    method: z.string().default(''),
    params: z.record(z.string(), z.unknown()).default({}),
  }),
  input: z.object({ callId: z.string(), box: Box.optional() }),
  after: z.object({ callId: z.string(), error: z.object({ message: z.string().default('failed') }).optional() }),
  file: z.object({ ...ofCall, timestamp: z.number(), file: z.string() }),
  'frame-snapshot': z.object({
    snapshot: z.object({
      ...ofCall,
      frameId: z.string(),
      frameUrl: z.string(),
      isMainFrame: z.boolean().optional(),
      viewport: Size,
      html: z.unknown(),
    }),
  }),
  console: z.object({ time: z.number(), messageType: z.string(), text: z.string() }),
  event: z.object({
    time: z.number(),
    method: z.string(),
    params: z.record(z.string(), z.unknown()).default({}),
  }),
  'resource-snapshot': z.object({
    snapshot: z.object({
      _monotonicTime: z.number().default(0),
      request: z.object({ method: z.string(), url: z.string() }),
      response: z.object({ status: z.number(), _failureText: z.string().optional() }),
    }),
  }),
};

export const DialogOpened = NativeDialog.pick({ type: true, message: true });
export const PageError = z.object({ error: z.object({ error: z.object({ message: z.string() }) }) });
export const Download = z.object({ url: z.string(), suggestedFilename: z.string() });

const tristate = z.union([z.boolean(), z.literal('mixed')]).optional();

/** Its children are checked as they are reached, since a recursive schema would overflow on a deep page. */
export const AriaNode = z.object({
  role: z.string(),
  name: z.string().optional(),
  text: z.string().optional(),
  children: z.array(z.unknown()).optional(),
  box: Box.optional(),
  url: z.string().optional(),
  placeholder: z.string().optional(),
  level: z.number().optional(),
  checked: tristate,
  pressed: tristate,
  expanded: z.boolean().optional(),
  active: z.boolean().optional(),
  disabled: z.boolean().optional(),
  required: z.boolean().optional(),
  selected: z.boolean().optional(),
  invalid: z.union([z.boolean(), z.string()]).optional(),
});
export type AriaNode = z.infer<typeof AriaNode>;
