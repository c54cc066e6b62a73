// Both generations of the official TypeScript client call every tool and prompt.

import assert from "node:assert/strict";
import { resolve } from "node:path";
import { test } from "node:test";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const target = process.env.CARGO_TARGET_DIR ?? resolve(import.meta.dirname, "../target");
const server = { command: resolve(target, "debug/oura-mcp-server"), args: ["--demo"] };
const info = { name: "checks", version: "0" };

async function callEverything(client) {
  const sleeps = await client.callTool({ name: "get_sleep_periods", arguments: { start_date: "-20d" } });
  const byId = { data_type: "sleep", document_id: sleeps.structuredContent.data[0].id };
  const { tools } = await client.listTools();
  assert.equal(tools.length, 22);
  for (const { name } of tools) {
    const result = await client.callTool({ name, arguments: name === "get_document" ? byId : undefined });
    assert.ok(!result.isError, `${name}: ${result.content[0].text}`);
    if (name !== "setup_authentication") {
      assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
    }
  }
  const refused = await client.callTool({ name: "get_daily_sleep", arguments: { start: "today" } });
  assert.ok(refused.isError && refused.content[0].text.includes("`start`"));

  const { prompts } = await client.listPrompts();
  assert.equal(prompts.length, 2);
  for (const { name } of prompts) {
    const { messages } = await client.getPrompt({ name, arguments: name === "sleep_deep_dive" ? { date: "today" } : {} });
    assert.match(messages[0].content.text, /get_daily_summary/);
  }
}

const clients = {
  "@modelcontextprotocol/sdk": () => [new OldClient(info), new OldTransport(server)],
  "@modelcontextprotocol/client through initialize": () => [
    new Client(info, { versionNegotiation: { mode: "legacy" } }),
    new StdioClientTransport(server),
  ],
  "@modelcontextprotocol/client at 2026-07-28": () => [
    new Client(info, { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
    new StdioClientTransport(server),
  ],
};

for (const [name, make] of Object.entries(clients)) {
  test(name, async (context) => {
    const [client, transport] = make();
    context.after(() => client.close());
    await client.connect(transport);
    await callEverything(client);
  });
}
