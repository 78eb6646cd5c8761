import type { Message, ViewedObservation } from '../../../model/view.js';

export function messageIn({
  llm_observation,
  images,
  crop_paths = [],
  full_screenshot_path,
}: ViewedObservation): Message {
  const paths = full_screenshot_path ? [...crop_paths, full_screenshot_path] : crop_paths;
  return { text: llm_observation, images: images ?? paths.map((path) => ({ path })) };
}
