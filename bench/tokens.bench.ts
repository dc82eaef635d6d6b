// What a model is handed through tool search, against every definition, by the real tokenizer.
import { readFileSync } from 'node:fs';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { briefingOf } from '../src/core/llm/briefing';
import { offerOf } from '../src/core/llm/offer';
import { partsOf } from '../src/core/llm/result-parts';
import { ModelTools } from '../src/core/llm/tools';
import { serviceOver } from '../src/core/service/patchbay';
import { openCore } from '../src/core/service/core';
import { TestHost } from '../test/support/host';
import { median, report } from './measure';
import { hasSearchData, readQueries, readTools } from './search-data';

function definitionCost(tools: { name: string; description?: string; inputSchema: object }[]) {
  const texts = tools.map(({ name, description, inputSchema }) =>
    JSON.stringify({ name, description, inputSchema }),
  );
  return texts.reduce((sum, text) => sum + countTokens(text), 0);
}

async function measure() {
  const host = new TestHost();
  delete host.env.ENABLE_TOOL_SEARCH;
  delete host.env.MAX_MCP_OUTPUT_TOKENS;
  const bay = await openCore(host);
  const real = readTools('livemcpbench');
  for (const name of new Set(real.map(({ server }) => server))) {
    const tools = real
      .filter(({ server }) => server === name)
      .map((tool) => [
        tool.name,
        { description: tool.description, parameters: tool.inputSchema, handler() {} },
      ]);
    bay.servers.register({ name, tools: Object.fromEntries(tools) });
  }

  const manifest = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
  const ours = manifest.contributes.languageModelTools.map((tool) => ({
    ...tool,
    description: tool.modelDescription,
  }));
  const all = definitionCost(real);
  const service = serviceOver(bay);
  const definitions = definitionCost([...ours, ...offerOf(service).direct]);
  const briefing = countTokens(briefingOf(service));
  const tools = new ModelTools(service);
  const searches: number[] = [];
  for (const { query } of readQueries('livemcpbench')) {
    const parts = partsOf((await tools.search({ query }, { caller: 'model' })).result);
    searches.push(countTokens(parts.map((part) => part.text).join('\n')));
  }

  const saving = (search: number) => 100 * (1 - (definitions + briefing + search) / all);
  const mean = searches.reduce((sum, cost) => sum + cost, 0) / searches.length;
  const reaching = searches.filter((cost) => saving(cost) >= 97).length;
  console.log(
    `${bay.toolbox.offered.length} tools: ${all} tokens. Our three tools: ${definitions}. The briefing: ${briefing}.`,
  );
  report('Tokens saved with the mean search, %', saving(mean), {
    atLeast: 97,
    detail: `${Math.round(mean)} tokens; ${reaching} of ${searches.length} searches reach 97`,
  });
  report('With the median search, %', saving(median(searches)), { detail: `${median(searches)} tokens` });
  report('With the largest search, %', saving(Math.max(...searches)), {
    detail: `${Math.max(...searches)} tokens`,
  });
  await bay.close();
}

if (hasSearchData) await measure();
else console.log('Skipped: the LiveMCPBench data is not beside this checkout.');
