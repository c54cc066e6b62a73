// The chart view. The server has drawn the chart and written every readout; this shows them, in the host's theme.

/** @typedef {[left: number, top: number, width: number, height: number]} Area */
/** @typedef {{svg: string, areas: Area[], readouts: string[]}} Layout The wide one has the readouts for both. */
/** @typedef {{type: string, text?: string, data?: string}} Block */
/** @typedef {{content?: Block[], _meta?: Record<string, string[]>}} Result */
/** @typedef {{theme?: string}} Context */

const NARROW_BELOW_PX = 540;
/** How far from a spot the pointer may be, in the chart's own units. */
const REACH = 16;
const GREETING_ID = "greeting";

const root = document.documentElement;
const [status, frame, picture, cursor, readout, notes, caption] =
  ["status", "frame", "picture", "cursor", "readout", "notes", "caption"]
    .map((id) => /** @type {HTMLElement} */ (document.getElementById(id)));

/** @type {Layout[]} The wide and the narrow, as far as the result has them. */
let layouts = [];
/** @type {Layout | undefined} */
let layout;
/** The index of the spot that is read out, or -1. */
let current = -1;
/** Unpacking takes a moment, in which a newer result may come. */
let latest = 0;

/** @param {object} message */
function send(message) {
  window.parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
}

/** @param {Context | undefined} context */
function setTheme(context) {
  if (context?.theme) root.classList.toggle("dark", context.theme === "dark");
}

/** @param {string} text */
function say(text) {
  latest++;
  status.textContent = text;
  status.hidden = false;
  frame.hidden = notes.hidden = true;
}

/** @param {string} base64 */
function decode(base64) {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

/**
 * @param {string} packed
 * @returns {Promise<Layout>}
 */
async function unpack(packed) {
  const stream = new Blob([decode(packed)]).stream().pipeThrough(new DecompressionStream("gzip"));
  /** @type {Layout} */
  const unpacked = await new Response(stream).json();
  // Each area comes in tenths, less the one before.
  unpacked.areas.forEach((area, index, areas) => {
    for (const side of area.keys()) area[side] = area[side] / 10 + (areas[index - 1]?.[side] ?? 0);
  });
  return unpacked;
}

/** @param {Result} result */
async function show({ content = [], _meta }) {
  const turn = ++latest;
  // If the host dropped them, or the browser cannot unpack them, there is still the PNG.
  const unpacked = await Promise.all((_meta?.[root.dataset.key ?? ""] ?? []).map(unpack)).catch(() => []);
  if (turn !== latest) return;
  const text = content.find((block) => block.type === "text")?.text ?? "";
  const png = content.find((block) => block.type === "image")?.data;
  [layouts, layout] = [unpacked, undefined];
  point(-1);
  if (!layouts.length && !png) return say(text || "There is no chart.");
  if (!layouts.length) {
    picture.replaceChildren(Object.assign(new Image(), { src: `data:image/png;base64,${png}`, alt: text }));
  }
  caption.textContent = text;
  status.hidden = true;
  frame.hidden = notes.hidden = false;
  fit();
}

/** Shows the layout that suits the width. */
function fit() {
  const wanted = layouts.at(root.clientWidth < NARROW_BELOW_PX ? -1 : 0);
  if (!wanted || wanted === layout) return;
  layout = wanted;
  picture.replaceChildren(new DOMParser().parseFromString(layout.svg, "image/svg+xml").documentElement);
  point(-1);
}

/** @returns {number} Pixels to one of the chart's own units. */
function zoom() {
  return frame.clientWidth / Number(picture.firstElementChild?.getAttribute("width"));
}

/**
 * @param {number} index
 * @param {number} [pointerY] In pixels from the top of the frame.
 */
function point(index, pointerY) {
  const area = layout?.areas[index];
  current = area ? index : -1;
  cursor.hidden = readout.hidden = !area;
  if (!area) return;
  const [left, top, width, height] = area.map((length) => length * zoom());
  Object.assign(cursor.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
  readout.textContent = layouts[0].readouts[index];
  const [after, before] = [left + width + 10, left - 10 - readout.offsetWidth];
  const x = after + readout.offsetWidth <= frame.clientWidth ? after : Math.max(before, 0);
  const y = Math.min((pointerY ?? top) - readout.offsetHeight - 8, frame.clientHeight - readout.offsetHeight);
  Object.assign(readout.style, { left: `${x}px`, top: `${Math.max(y, 0)}px` });
}

/** @param {PointerEvent} event */
function follow(event) {
  const box = frame.getBoundingClientRect();
  const [x, y] = [event.clientX - box.left, event.clientY - box.top].map((length) => length / zoom());
  let [nearest, least] = [-1, REACH];
  layout?.areas.forEach(([left, top, width, height], index) => {
    const [across, down] = [Math.abs(x - left - width / 2), Math.abs(y - top - height / 2)];
    // Among the areas that hold the pointer, the one whose middle is nearest wins.
    const outside = Math.hypot(Math.max(across - width / 2, 0), Math.max(down - height / 2, 0));
    const distance = outside + Math.hypot(across, down) / 1e6;
    if (distance < least) [nearest, least] = [index, distance];
  });
  point(nearest, event.clientY - box.top);
}

frame.addEventListener("pointermove", follow);
frame.addEventListener("pointerdown", follow);
// A finger leaves when it is lifted, which is when the readout can be seen.
frame.addEventListener("pointerleave", (event) => event.pointerType === "touch" || point(-1));
frame.addEventListener("blur", () => point(-1));
frame.addEventListener("keydown", (event) => {
  const last = (layout?.areas.length ?? 0) - 1;
  /** @type {Record<string, number>} */
  const moves = {
    ArrowRight: Math.min(current + 1, last),
    ArrowLeft: current < 0 ? last : Math.max(current - 1, 0),
    Home: 0,
    End: last,
    Escape: -1,
  };
  if (!(event.key in moves)) return;
  event.preventDefault();
  point(moves[event.key]);
});

function reportSize() {
  const height = Math.ceil(document.body.getBoundingClientRect().height);
  send({ method: "ui/notifications/size-changed", params: { height } });
}

window.addEventListener("resize", fit);
window.addEventListener("message", ({ source, data }) => {
  if (source !== window.parent || data?.jsonrpc !== "2.0") return;
  const { id, method, params, result, error } = data;
  if (id === GREETING_ID && result) {
    setTheme(result.hostContext);
    send({ method: "ui/notifications/initialized", params: {} });
    new ResizeObserver(reportSize).observe(document.body);
  } else if (id === GREETING_ID && error) {
    say("This host cannot show the chart here.");
  } else if (method === "ui/notifications/tool-result") {
    void show(params);
  } else if (method === "ui/notifications/tool-cancelled") {
    say("The chart was cancelled.");
  } else if (method === "ui/notifications/host-context-changed") {
    setTheme(params);
  } else if (method === "ping" || method === "ui/resource-teardown") {
    send({ id, result: {} });
  } else if (method && id !== undefined && id !== GREETING_ID) {
    send({ id, error: { code: -32601, message: "This view has no such method." } });
  }
});

// A host's policy may forbid a font in a data: address, but has no say over one that is handed over as bytes.
for (const { dataset } of document.querySelectorAll("meta")) {
  if (dataset.font) document.fonts.add(new FontFace("Inter", decode(dataset.font), { weight: dataset.weight }));
}
setTheme({ theme: matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light" });
send({
  id: GREETING_ID,
  method: "ui/initialize",
  params: {
    protocolVersion: "2026-01-26",
    appInfo: { name: "oura-mcp-server chart", version: root.dataset.version },
    appCapabilities: { availableDisplayModes: ["inline"] },
  },
});
