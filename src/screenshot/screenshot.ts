import { z } from 'zod';
import { toPng } from '../../imaging/codec.js';
import { decode } from '../../imaging/decode.js';
import { paintOver } from '../../imaging/paint.js';
import { inImage } from '../../imaging/pixels.js';
import { BrowserDeltaError, InputError, messageOf } from '../../model/errors.js';
import { type Box, intersection, padded, placed, type Size, shifted } from '../../model/geometry.js';
import { validatedArgument } from '../../model/input/validate.js';
import { printable } from '../../model/text.js';
import { described } from '../../operators/wording/node.js';
import { within } from '../../sources/browser/deadline.js';
import { eachProbe } from '../../sources/browser/tab-reading.js';
import type { ActionContext } from '../actions/context.js';
import { findSelected } from '../actions/targets.js';
import { type Shot, shoot, shootPage } from './shoot.js';
import { type PageSurvey, type PictureElement, surveyPage } from './survey.js';

export const ScreenshotOptions = z.strictObject({
  /** Only this element, scrolled into view: a CSS selector or a ref. */
  selector: z.string().min(1).optional(),
  /** The whole page, and not only the viewport. */
  fullPage: z.boolean().optional(),
});
export type ScreenshotOptions = z.infer<typeof ScreenshotOptions>;

/** Sizes and boxes are in the picture's own pixels. */
export interface Screenshot extends Size {
  png: Buffer;
  elements: PictureElement[];
  /** What was asked for is over 36 megapixels, and this is the top of it. */
  truncated: boolean;
}

const FRAME_MS = 2000;

/** @internal */
export async function takeScreenshot(context: ActionContext, options: ScreenshotOptions): Promise<Screenshot> {
  const { selector, fullPage = false } = validatedArgument(ScreenshotOptions, options, 'the options');
  if (selector !== undefined && fullPage) throw new InputError('a screenshot is of one element or the full page');
  const { tab, query } = context;
  if (tab.dialog && tab.dialog.type !== 'alert')
    throw new BrowserDeltaError(`a ${tab.dialog.type} dialog is open: answer it first, with a dialog action`);
  try {
    const element = selector === undefined ? undefined : await revealedBox(context, selector);
    await eachProbe(tab, (probe) => probe.call('hideCaret', true));
    return await developed(await (fullPage ? shootPage(context) : shoot(context, element)));
  } catch (cause) {
    const [reason = ''] = messageOf(cause).split('\n');
    throw new BrowserDeltaError(`no screenshot: ${printable(query.mask(reason))}`, { cause });
  } finally {
    await eachProbe(tab, (probe) => probe.call('hideCaret', false), FRAME_MS);
  }
}

async function revealedBox(context: ActionContext, selector: string): Promise<Box> {
  const { probe, id, node } = await findSelected(context, selector);
  await probe.call('reveal', id);
  // The page may scroll smoothly, and a frame scrolls the pages around it a little later.
  await eachProbe(context.tab, (each) => within(FRAME_MS, each.call('nextFrame')));
  const box = await probe.call('reveal', id);
  const place = (await surveyPage(context, false)).places.get(probe);
  const visible = box && place && intersection(placed(box, place), place.visible ?? box);
  if (!visible) throw new BrowserDeltaError(`${described(node)} is not visible`);
  return visible;
}

/** The shot with its secrets painted over, and with what it shows. */
async function developed({ png, area, surveys, truncated }: Shot): Promise<Screenshot> {
  const secrets = surveys.flatMap((survey) => survey.secretBoxes.map((box) => inArea(padded(box, 1), survey, area)));
  const image = await decode(await paintOver({ base64: png.toString('base64') }, secrets, area));
  const [, after] = surveys;
  const elements = after.elements.flatMap(({ label, box }) => {
    const shown = inImage(inArea(box, after, area), image, area);
    return shown ? { label, box: shown } : [];
  });
  const { width, height } = image;
  return { png: secrets.length > 0 ? await toPng(image) : png, width, height, elements, truncated };
}

function inArea(box: Box, { scroll }: PageSurvey, area: Box): Box {
  return shifted(box, { x: scroll.x - area.x, y: scroll.y - area.y });
}
