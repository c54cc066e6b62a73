// Starts the machine's own Chromium.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { chromium } from "playwright-core";

/** @returns {Promise<import("playwright-core").Browser>} */
export function launchChromium() {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const executablePath = process.env.CHROMIUM ?? folders.map((folder) => join(folder, "chromium")).find(existsSync);
  assert.ok(executablePath, "Install Chromium, or set CHROMIUM to a browser of its family.");
  return chromium.launch({ executablePath });
}
