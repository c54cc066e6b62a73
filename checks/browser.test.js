// Chromium opens the report, an SVG, and the chart view under the official MCP Apps bridge.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { buildSync } from "esbuild";

import { launchChromium } from "./chromium.js";

const MARKUP = "</text><img src=//x.invalid onerror=a()>";
const target = process.env.CARGO_TARGET_DIR ?? resolve(import.meta.dirname, "../target");
const server = resolve(target, "debug/oura-mcp-server");
const home = mkdtempSync(join(tmpdir(), "oura-browser-"));
const env = { HOME: home, OURA_MCP_SESSION_STORE: "file", OURA_MCP_SOURCE: "export", OURA_MCP_TIMEZONE: "UTC" };
const run = (...args) => execFileSync(server, args, { env, cwd: home, stdio: "pipe" });
const daysAgo = (days) => new Date(Date.now() - days * 864e5).toISOString().slice(0, 10);
const client = new Client({ name: "checks", version: "0" });
let browser;

before(async () => {
  // The simulated wearer's export, in which the alcohol tag is named with markup.
  execFileSync(resolve(target, "debug/oura-sim"), ["--export", home, "--since", daysAgo(200)]);
  rmSync(join(home, "App Data/heartrate.csv"));
  const tags = join(home, "App Data/enhancedtag.csv");
  writeFileSync(tags, readFileSync(tags, "utf8").replaceAll(/;tag_sleep_alcohol(;.*;)[^;\r\n]*/g, `;custom$1${MARKUP}`));
  run("import", "App Data");
  await client.connect(new StdioClientTransport({ command: server, env }));

  browser = await launchChromium();
});

after(async () => {
  await Promise.all([browser?.close(), client.close()]);
  rmSync(home, { recursive: true });
});

/** A page that can reach nothing, and whose test fails on any complaint or any request but for `file`. */
async function watchedPage(context, width, file) {
  const page = await browser.newPage({ viewport: { width, height: 1600 }, offline: true });
  const faults = [];
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url() === file || request.url().startsWith("data:") || faults.push(request.url()));
  context.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  if (file) await page.goto(file);
  return page;
}

/** What is wrong with the layout, as this browser sets it. */
function untidiness(frame) {
  return frame.evaluate(async () => {
    await document.fonts.ready;
    const root = document.documentElement;
    const faults = [...document.fonts].every((font) => font.status === "loaded") && document.fonts.size ? [] : ["no font"];
    if (root.scrollWidth > root.clientWidth) faults.push("it scrolls sideways");
    for (const svg of [...document.querySelectorAll("svg")].filter((each) => each.checkVisibility())) {
      const edge = svg.getBoundingClientRect();
      const texts = [...svg.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
      texts.forEach(([text, a], index) => {
        if (a.left < edge.left || a.right > edge.right + 1) faults.push(`${text} is clipped`);
        if (Math.round(a.height) < 11) faults.push(`${text} is tiny`);
        // A line's box is a little taller than its letters.
        const touches = ([, b]) => a.left < b.right && b.left < a.right && a.top + 3 < b.bottom && b.top + 3 < a.bottom;
        faults.push(...texts.slice(0, index).filter(touches).map(([other]) => `${text} overlaps ${other}`));
      });
    }
    return faults;
  });
}

test("the report reads on a desk, on a phone and on paper, and a tag stays text", async (context) => {
  run("report", "--out", "report.html", "--start-date", "-180d");
  const page = await watchedPage(context, 1100, pathToFileURL(join(home, "report.html")).href);
  for (const [width, shown] of [[1100, ".wide"], [360, ".narrow"], [320, ".narrow"]]) {
    await page.setViewportSize({ width, height: 800 });
    assert.deepEqual(await untidiness(page), []);
    assert.equal(await page.locator("figure svg:visible").count(), 6);
    assert.ok((await page.locator(`${shown} text:visible`).allTextContents()).join("").includes(MARKUP));
  }
  assert.ok((await page.locator("h3").allInnerTexts()).some((text) => text.includes(MARKUP)));
  assert.equal(await page.locator("img, script").count(), 0);

  await page.setViewportSize({ width: 660, height: 800 });
  await page.emulateMedia({ media: "print" });
  assert.deepEqual(await untidiness(page), []);
  // In pixels, what the margins leave of a US Letter page, which is shorter than A4.
  const heights = await page.locator("figure, article").evaluateAll((all) => all.map((each) => each.offsetHeight));
  assert.ok(Math.max(...heights) < 930, `${heights} cannot each stay on one page`);
  const pages = (await page.pdf({ format: "A4" })).toString("latin1").match(/\/Type \/Page\b/g).length;
  assert.ok(pages >= 4 && pages <= 10, `${pages} pages`);
});

const eightMetrics = "hrv,total_sleep,lowest_hr,efficiency,latency,bedtime,steps,temperature";
for (const flags of [["--diary"], ["--demo", "--start-date", "-1y"], ["--demo", "--metrics", eightMetrics, "--since", "-60d"]]) {
  test(`the brief is short, fits one page, and leads on a phone, with ${flags.join(" ")}`, async (context) => {
    run("report", "--out", "brief.html", ...flags);
    const page = await watchedPage(context, 320, pathToFileURL(join(home, "brief.html")).href);
    await page.setViewportSize({ width: 320, height: 568 });
    assert.deepEqual(await untidiness(page), []);
    const lead = await page.locator("#brief .lead").boundingBox();
    assert.ok(lead.y + lead.height < 568);
    assert.match(await page.locator("#brief .lead").innerText(), /\d/);
    const prose = (await page.locator("#brief :is(h1, p, li, figcaption)").allInnerTexts()).join(" ");
    assert.ok(prose.split(/\s+/).length <= 150, prose);

    await page.evaluate(() => document.querySelectorAll("section:not(#brief), footer").forEach((each) => each.remove()));
    for (const format of ["A4", "Letter"]) {
      assert.equal((await page.pdf({ format })).toString("latin1").match(/\/Type \/Page\b/g).length, 1, format);
    }
  });
}

test("a saved SVG opens by itself", async (context) => {
  run("call", "render_chart", "kind=effect", `factor=${MARKUP}`, "--out", "chart.svg");
  const page = await watchedPage(context, 900, pathToFileURL(join(home, "chart.svg")).href);
  assert.deepEqual(await untidiness(page), []);
  assert.ok((await page.locator("text").first().textContent()).includes(MARKUP));
});

/** The view of render_chart in a host, and a function that hands it a result. */
async function hostedView(context, width) {
  const { tools } = await client.listTools();
  const uri = tools.find((tool) => tool.name === "render_chart")._meta.ui.resourceUri;
  const [{ text }] = (await client.readResource({ uri })).contents;
  const page = await watchedPage(context, width);
  const entryPoints = [resolve(import.meta.dirname, "host.js")];
  const [bundle] = buildSync({ entryPoints, bundle: true, globalName: "host", write: false }).outputFiles;
  await page.setContent("<!doctype html><body style='margin: 0'>");
  await page.addScriptTag({ content: bundle.text });
  const bridge = await page.evaluateHandle((html) => window.host.open(html), text);
  const view = page.frames()[1];
  const show = async (args, change = (result) => result) => {
    const result = change(await client.callTool({ name: "render_chart", arguments: args }));
    await bridge.evaluate((host, args) => host.sendToolInput({ arguments: args }), args);
    await bridge.evaluate((host, result) => host.sendToolResult(result), result);
    const holds = (text) => ["caption", "status"].some((id) => document.getElementById(id).textContent === text);
    await view.waitForFunction(holds, result.content[0].text);
    const height = await view.evaluate(() => Math.ceil(document.body.getBoundingClientRect().height));
    await page.waitForFunction((height) => document.querySelector("iframe").offsetHeight === height, height);
  };
  return { page, view, bridge, show };
}

for (const [width, drawn] of [[800, "720"], [375, "360"]]) {
  test(`the view shows every kind, with its values, ${width} pixels wide`, async (context) => {
    const { view, show } = await hostedView(context, width);
    const { structuredContent } = await client.callTool({ name: "get_metrics", arguments: { metrics: ["hrv"] } });
    const [date, hrv] = structuredContent.rows.findLast(([, value]) => value !== null);
    const kinds = [
      [{ kind: "timeline", metrics: ["hrv", "steps"], end_date: date }, `HRV: ${hrv} ms`],
      [{ kind: "night", date }, "Pulse: "],
      [{ kind: "calendar", metrics: ["hrv"], end_date: date }, `HRV: ${hrv} ms`],
      [{ kind: "schedule", end_date: date }, "Night: "],
      [{ kind: "brief", metrics: ["hrv"], end_date: date }, `HRV: ${hrv} ms`],
      [{ kind: "diary", end_date: date }, "Times woken: "],
      [{ kind: "effect", factor: MARKUP }, "95% interval"],
      [{ kind: "scatter", metrics: ["total_sleep", "hrv"] }, `HRV: ${hrv} ms`],
    ];
    for (const [args, last] of kinds) {
      await show(args);
      assert.equal(await view.locator("svg").getAttribute("width"), drawn);
      assert.deepEqual(await untidiness(view), []);
      await view.locator("#frame").press("End");
      const readout = await view.locator("#readout").innerText();
      assert.ok(readout.includes(last), `${args.kind}: ${readout}`);

      // The pointer finds the same place.
      const box = await view.locator("#cursor").boundingBox();
      await view.locator("#frame").press("Escape");
      // For a moment after the frame has grown, Chromium still routes the pointer by its old size.
      for (let tries = 0; await view.locator("#readout").isHidden(); tries++) {
        assert.ok(tries < 500, `${args.kind}: nothing under the pointer`);
        await view.page().mouse.move(box.x + box.width / 2, box.y + box.height / 2);
      }
      const hovered = await view.locator("#readout").innerText();
      // Dots of a scatter can lie on each other.
      assert.ok(args.kind === "scatter" ? hovered.includes(last) : hovered === readout, `${args.kind}: ${hovered}`);
    }
  });
}

test("in the view a tag stays text, and the theme is the host's", async (context) => {
  const { view, bridge, show } = await hostedView(context, 800);
  await show({ kind: "timeline", metrics: ["hrv"] });
  assert.ok((await view.locator("text").allTextContents()).some((text) => text.includes(MARKUP)));
  let presses = 0;
  do await view.locator("#frame").press("ArrowRight");
  while (!(await view.locator("#readout").innerText()).includes(MARKUP) && ++presses < 90);
  assert.ok(presses < 90);
  assert.equal(await view.locator("img").count(), 0);

  const colours = () => view.evaluate(() => ["rect", "text"].map((name) => getComputedStyle(document.querySelector(name)).fill));
  assert.deepEqual(await colours(), ["rgb(255, 255, 255)", "rgb(26, 29, 33)"]);
  await bridge.evaluate((host) => host.setHostContext({ theme: "dark" }));
  await view.locator(".dark").waitFor();
  assert.deepEqual(await colours(), ["rgb(28, 30, 34)", "rgb(236, 238, 241)"]);
  assert.deepEqual(await bridge.evaluate((host) => host.teardownResource({})), {});
});

test("the view falls back to the PNG if the host drops _meta, and shows an error as text", async (context) => {
  const { view, show } = await hostedView(context, 800);
  await show({ kind: "schedule" }, ({ content }) => ({ content }));
  await view.waitForFunction(() => document.querySelector("img").naturalWidth === 1080);
  await show({ kind: "effect", factor: "<b>nothing</b>" });
  assert.match(await view.locator("#status").innerText(), /No tag matches `<b>nothing<\/b>`/);
  assert.equal(await view.locator("#frame").isVisible(), false);
});
