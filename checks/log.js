// What an official client does with the tool that writes.

import assert from "node:assert/strict";

/** @param {import("@modelcontextprotocol/client").Client} client */
export async function logAskAndUndo(client) {
  /** @type {(name: string, args: Record<string, unknown>) => Promise<any>} */
  const call = async (name, args) => (await client.callTool({ name, arguments: args })).structuredContent;
  const cups = async () => (await call("query_sql", { sql: "SELECT sum(value) FROM journal WHERE name LIKE '%kombucha'" })).rows;
  const { id } = await call("log_entry", { entries: ["kombucha 2 cups"], date: "last night" });
  assert.deepEqual(await cups(), [[2]]);
  await call("log_entry", { undo: id });
  assert.deepEqual(await cups(), [[null]]);
}
