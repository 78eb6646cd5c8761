// Usage: node examples/agent-openai.mjs URL GOAL, with OPENAI_API_KEY set
import { openAiTools } from 'browserdelta/tools';
import OpenAI from 'openai';
import { toResponseInputItems } from 'openai/lib/responses/ResponseInputItems';

const [url, goal] = process.argv.slice(2);
const [client, model] = [new OpenAI(), 'gpt-4.1-mini'];
const { tools, run, prune, close } = openAiTools({ model, allowedOrigins: [new URL(url).origin], allowedFiles: [] });
/** @type {OpenAI.Responses.ResponseInput} */
const transcript = [{ role: 'user', content: `Open ${url}. ${goal}` }];
try {
  for (let turn = 0; turn < 30; turn++) {
    const reply = await client.responses.create({ model, tools, input: await prune(transcript) });
    if (reply.output_text) console.log(reply.output_text);
    const results = await run(reply.output);
    if (results.length === 0) break;
    transcript.push(...toResponseInputItems(reply.output), ...results);
  }
} finally {
  await close();
}
