// Over real HTTPS, Chromium fills in the consent page, and both generations of the TypeScript client sign in and renew.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { setDefaultCACertificates } from "node:tls";

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as OldHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

import { launchChromium } from "./chromium.js";
import { logAskAndUndo } from "./log.js";

const target = process.env.CARGO_TARGET_DIR ?? resolve(import.meta.dirname, "../target");
const tunnel = spawn("python3", [join(import.meta.dirname, "tunnel.py")], { stdio: ["pipe", "pipe", "inherit"] });
// A client's own page, which sends the browser on once more, as hosted clients do.
const landing = createServer((request, response) => {
  const onward = `http://localhost:${landing.address().port}/done${request.url.slice("/callback".length)}`;
  response.writeHead(...(request.url.startsWith("/callback") ? [302, { location: onward }] : [200])).end("done");
});
const clientId = "https://claude.ai/oauth/claude-code-client-metadata";
let browser, origin, home, callback;

before(async () => {
  for await (const line of createInterface(tunnel.stdout)) {
    const served = JSON.parse(line);
    ({ origin, home } = served);
    setDefaultCACertificates([readFileSync(served.authority, "utf8")]);
    break;
  }
  assert.ok(origin, "the tunnel did not start");
  await once(landing.listen(0, "127.0.0.1"), "listening");
  callback = `http://127.0.0.1:${landing.address().port}/callback`;
  browser = await launchChromium();
});

after(async () => {
  await browser?.close();
  landing.close();
  tunnel.stdin.end();
});

const run = (...args) => execFileSync(resolve(target, "debug/oura-mcp-server"), args, { env: { HOME: home }, encoding: "utf8" });
const pair = () => run("pair").match(/\w{4}-\w{4}-\w{4}/)[0];

/** A phone without script. Chromium cannot be handed an authority, so it alone does not check the certificate. */
async function open(context, address, options = {}) {
  const viewport = { width: 320, height: 640 };
  const page = await browser.newPage({ viewport, isMobile: true, ignoreHTTPSErrors: true, javaScriptEnabled: false, ...options });
  context.after(() => page.close());
  await page.goto(String(address));
  return page;
}

async function outcome(page) {
  await page.waitForURL("http://localhost:*/done?*");
  return new URL(page.url()).searchParams;
}

function consentAddress(changes = {}) {
  const query = new URLSearchParams({
    response_type: "code",
    client_id: clientId,
    redirect_uri: callback,
    code_challenge: "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM",
    code_challenge_method: "S256",
    state: '"><b>ä & +',
    ...changes,
  });
  return `${origin}/authorize?${query}`;
}

/** A consent page with the right code typed in, and the client's side of that request. No other client is connected. */
async function readyToAllow(context) {
  run("disconnect", "--all");
  const verifier = randomBytes(32).toString("base64url");
  const page = await open(context, consentAddress({ code_challenge: createHash("sha256").update(verifier).digest("base64url") }));
  const code = pair();
  await page.getByLabel("Pairing code").fill(code);
  async function collectToken() {
    const form = { grant_type: "authorization_code", client_id: clientId, redirect_uri: callback, code_verifier: verifier };
    const body = new URLSearchParams({ ...form, code: (await outcome(page)).get("code") });
    return (await (await fetch(`${origin}/token`, { method: "POST", body })).json()).access_token;
  }
  return { page, code, collectToken };
}

async function statusWith(token) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  return (await fetch(`${origin}/mcp`, { method: "POST", headers, body: '{"jsonrpc": "2.0", "id": 1, "method": "ping"}' })).status;
}

const approvals = () => JSON.parse(readFileSync(join(home, ".oura-mcp-server/grants.json"), "utf8")).grants;
const press = (page, name) => page.getByRole("button", { name }).click();

test("Allow tapped twice over a slow line connects the client, with one approval", async (context) => {
  const { page, collectToken } = await readyToAllow(context);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Network.enable");
  await devtools.send("Network.emulateNetworkConditions", { offline: false, latency: 2000, downloadThroughput: -1, uploadThroughput: -1 });
  const button = page.getByRole("button", { name: "Allow" });
  await button.scrollIntoViewIfNeeded();
  const { x, y } = await button.boundingBox();
  await page.mouse.click(x + 10, y + 10);
  // The second tap comes when the server has spent the code, and its answer is still on the way.
  while (approvals().length === 0) await pause(10);
  await Promise.all([page.waitForEvent("load"), page.mouse.click(x + 10, y + 10)]);
  assert.equal(await statusWith(await collectToken()), 200);
  assert.deepEqual(approvals().map((approval) => approval.codes.length), [2]);
});

test("Back and Allow again arrives at the client, and leaves its first token working", async (context) => {
  const { page, code, collectToken } = await readyToAllow(context);
  await press(page, "Allow");
  const first = await collectToken();
  await page.goBack();
  await page.getByLabel("Pairing code").fill(code);
  await press(page, "Allow");
  assert.deepEqual([await statusWith(await collectToken()), await statusWith(first), approvals().length], [200, 200, 1]);
});

test("Back and Deny ends the approval", async (context) => {
  const { page, collectToken } = await readyToAllow(context);
  await press(page, "Allow");
  const token = await collectToken();
  await page.goBack();
  await press(page, "Deny");
  assert.deepEqual([(await outcome(page)).get("error"), await statusWith(token), approvals().length], ["access_denied", 401, 0]);
});

test("a mistyped code stays in its field beside the error, and Back later shows the form", async (context) => {
  const { page, code } = await readyToAllow(context);
  const field = page.getByLabel("Pairing code");
  const slip = code.slice(0, -1) + (code.endsWith("A") ? "B" : "A");
  await field.fill(slip);
  await press(page, "Allow");
  const error = await page.getByRole("alert").boundingBox();
  const box = await field.boundingBox();
  assert.equal(await field.inputValue(), slip);
  assert.ok(error.y >= 0 && box.y + box.height <= 640 && Math.abs(box.y - error.y - error.height) < 24, "both are in view, together");
  await field.fill(code);
  await press(page, "Allow");
  await outcome(page);
  for (const _step of ["to the form with the error", "to the first form"]) {
    await page.goBack();
    assert.ok(await field.isVisible());
  }
});

test("a code in small letters and Enter lead back to the client", async (context) => {
  const page = await open(context, consentAddress());
  await page.getByLabel("Pairing code").fill(pair().toLowerCase());
  await page.getByLabel("Pairing code").press("Enter");
  const answer = await outcome(page);
  assert.deepEqual([answer.get("state"), answer.get("iss"), answer.get("code").length], ['"><b>ä & +', origin, 43]);
});

test("Deny needs no code", async (context) => {
  const page = await open(context, consentAddress());
  await page.getByRole("button", { name: "Deny" }).click();
  assert.equal((await outcome(page)).get("error"), "access_denied");
});

test("both pages fit a small phone, and follow its theme", async (context) => {
  for (const address of [consentAddress(), consentAddress({ client_id: "unknown" })]) {
    const backgrounds = [];
    for (const colorScheme of ["light", "dark"]) {
      const page = await open(context, address, { colorScheme });
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
      backgrounds.push(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
    }
    assert.deepEqual(backgrounds, ["rgb(255, 255, 255)", "rgb(25, 28, 33)"]);
  }
});

function providerWith(kept) {
  return {
    redirectUrl: callback,
    clientMetadata: { redirect_uris: [callback], client_name: "checks" },
    clientInformation: () => kept.client,
    saveClientInformation: (client) => void (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
    redirectToAuthorization: (address) => void (kept.consent = address),
    invalidateCredentials: () => void (kept.tokens = undefined),
  };
}

const generations = {
  "@modelcontextprotocol/client": [Client, StreamableHTTPClientTransport, (answer) => answer],
  "@modelcontextprotocol/sdk": [OldClient, OldHttp, (answer) => answer.get("code")],
};

for (const [name, [McpClient, Transport, toFinish]] of Object.entries(generations)) {
  async function signedIn(context, kept, mayLog) {
    const makeClient = () => new McpClient({ name: "checks", version: "0" });
    const makeTransport = () => new Transport(new URL(`${origin}/mcp`), { authProvider: providerWith(kept) });
    const first = makeTransport();
    await assert.rejects(makeClient().connect(first), /Unauthorized/);
    const page = await open(context, kept.consent);
    await page.getByLabel("Pairing code").fill(pair());
    if (mayLog) await page.getByRole("checkbox").check();
    await page.getByRole("button", { name: "Allow" }).click();
    await first.finishAuth(toFinish(await outcome(page)));

    const client = makeClient();
    context.after(() => client.close());
    await client.connect(makeTransport());
    return client;
  }

  test(`${name} logs only with the tick`, async (context) => {
    const reader = await signedIn(context, {}, false);
    assert.ok((await reader.callTool({ name: "log_entry", arguments: { entries: ["kombucha 5 cups"] } })).isError);
    await logAskAndUndo(await signedIn(context, {}, true));
  });

  test(`${name} signs in, calls, renews, and asks again once it is disconnected`, async (context) => {
    const kept = {};
    const client = await signedIn(context, kept, false);
    const call = async () => (await client.callTool({ name: "get_daily_sleep" })).structuredContent.count;
    assert.ok((await call()) > 0);

    const retired = kept.tokens.refresh_token;
    kept.tokens.access_token = "expired";
    assert.ok((await call()) > 0);
    assert.notEqual(kept.tokens.refresh_token, retired);

    kept.consent = undefined;
    run("disconnect", "--all");
    await assert.rejects(call(), /Unauthorized/);
    assert.equal(kept.consent.pathname, "/authorize");
  });
}
