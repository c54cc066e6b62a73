// Both generations of the official TypeScript client call every tool and prompt, over stdio and HTTP.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldStdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as OldHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

import { logAskAndUndo } from "./log.js";

const target = process.env.CARGO_TARGET_DIR ?? resolve(import.meta.dirname, "../target");
const server = { command: resolve(target, "debug/oura-mcp-server"), args: ["--demo"] };
const info = { name: "checks", version: "0" };

async function callEverything(client) {
  const sleeps = await client.callTool({ name: "get_sleep_periods", arguments: { start_date: "-20d" } });
  const byId = { data_type: "sleep", document_id: sleeps.structuredContent.data[0].id };
  const required = {
    get_document: byId,
    get_metrics: { metrics: ["hrv", "steps"] },
    analyze_trend: { metrics: ["hrv"] },
    analyze_effect: { factor: "alcohol" },
    find_drivers: { metric: "hrv", start_date: "-90d" },
    plan_experiment: { metric: "hrv" },
    analyze_experiment: { code: "x1-20260302-readiness_score-2x7w0-0281" },
    query_sql: { sql: "SELECT activity, count(*) FROM workouts GROUP BY 1" },
    render_chart: { kind: "schedule" },
  };
  const { tools } = await client.listTools();
  assert.equal(tools.length, 37);
  for (const { name } of tools) {
    const result = await client.callTool({ name, arguments: required[name] });
    assert.ok(!result.isError, `${name}: ${result.content[0].text}`);
    if (name === "render_chart") {
      assert.deepEqual([result.content[1].mimeType, result.structuredContent], ["image/png", undefined]);
    } else if (name !== "setup_authentication") {
      assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
    }
  }
  const refused = await client.callTool({ name: "get_daily_sleep", arguments: { start: "today" } });
  assert.ok(refused.isError && refused.content[0].text.includes("`start`"));

  const { prompts } = await client.listPrompts();
  assert.equal(prompts.length, 4);
  for (const { name } of prompts) {
    const { messages } = await client.getPrompt({ name, arguments: name === "sleep_deep_dive" ? { date: "today" } : {} });
    assert.match(messages[0].content.text, /get_recovery_status|plan_experiment/);
  }
}

/** Starts the server on a free port, and gives the arguments for a transport that reaches it. */
async function serveHttp(context) {
  const env = { OURA_MCP_HTTP_TOKEN: "open-sesame", OURA_MCP_TRANSPORT: "http", OURA_MCP_PORT: "0" };
  const child = spawn(server.command, server.args, { env });
  context.after(() => child.kill());
  for await (const line of createInterface(child.stderr)) {
    return [new URL(line.split(" ").at(-1)), { requestInit: { headers: { Authorization: "Bearer open-sesame" } } }];
  }
  assert.fail("the server ended");
}

const current = (mode) => ({
  make: () => new Client(info, { versionNegotiation: { mode } }),
  Stdio: StdioClientTransport,
  Http: StreamableHTTPClientTransport,
});

const clients = {
  "@modelcontextprotocol/sdk": { make: () => new OldClient(info), Stdio: OldStdio, Http: OldHttp },
  "@modelcontextprotocol/client through initialize": current("legacy"),
  "@modelcontextprotocol/client at 2026-07-28": current({ pin: "2026-07-28" }),
};

for (const [name, { make, Stdio, Http }] of Object.entries(clients)) {
  test(`${name} logs, asks and undoes`, async (context) => {
    const client = make();
    context.after(() => client.close());
    await client.connect(new Stdio({ ...server, args: ["--demo", "--toolsets", "insights,log"] }));
    await logAskAndUndo(client);
  });

  for (const transport of ["stdio", "HTTP"]) {
    test(`${name} over ${transport}`, async (context) => {
      const client = make();
      context.after(() => client.close());
      await client.connect(transport === "stdio" ? new Stdio(server) : new Http(...(await serveHttp(context))));
      await callEverything(client);
    });
  }
}
