// The part of a chat client that hosts an MCP App, made of the official bridge. `browser.test.js` bundles it.

import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

// What a host allows a view that asks for nothing.
const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; connect-src 'none'";

/**
 * Shows the view in a sandboxed frame, and gives the bridge once the view has greeted it.
 * @param {string} html
 * @returns {Promise<AppBridge>}
 */
export async function open(html) {
  const frame = document.createElement("iframe");
  frame.sandbox.add("allow-scripts");
  frame.style.cssText = "display: block; width: 100%; height: 50px; border: 0";
  document.body.append(frame);
  const view = /** @type {Window} */ (frame.contentWindow);
  const bridge = new AppBridge(null, { name: "checks", version: "0" }, {}, { hostContext: { theme: "light" } });
  bridge.addEventListener("sizechange", ({ height }) => (frame.style.height = `${height}px`));
  const greeted = new Promise((resolve) => bridge.addEventListener("initialized", resolve));
  await bridge.connect(new PostMessageTransport(view, view));
  frame.srcdoc = html.replace("<head>", `<head><meta http-equiv="Content-Security-Policy" content="${POLICY}">`);
  await greeted;
  return bridge;
}
