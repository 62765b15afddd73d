// A few facts, drawn. They are laid out as trees, in columns where there is room and as an outline where there is not.

import { h, show, svg } from "./dom.js";
import { entityAddress } from "./facts.js";

const NODE_HEIGHT = 30;
const PADDING = 11;
const ROW = 40;
const OUTLINE_ROW = 54;
const INDENT = 30;
const BEND = 44; // the run in which an edge leaves its parent's row for its own
const ARROW_ROOM = 26;
const ARC_DEPTH = 36;
const COLUMN_WIDTHS = [280, 210, 170, 140]; // if long names must be cut shorter than this, an outline reads better

const ruler = document.createElement("canvas").getContext("2d");

/**
 * `root` is the key to start from, and is centred between its two sides if `centred`.
 * `guess` is an inferred fact, and is dashed. With `denied`, every fact is struck out.
 */
export function graph(facts, name, { root = facts[0].subject, guess, centred, denied } = {}) {
  const figure = h(`figure.graph${denied ? ".denied" : ""}`);
  let drawnWidth = 0;
  new ResizeObserver(() => {
    const width = figure.clientWidth;
    if (!width || width === drawnWidth) return;
    drawnWidth = width;
    const grow = () => forest(facts, root, name);
    const picture = columns(grow(), guess, centred, width, name) ?? outline(grow(), guess, width, name);
    requestAnimationFrame(() => show(figure, picture));
  }).observe(figure);
  return figure;
}

/** Each fact hangs a new node on one that is placed, so an entity that is reached twice is drawn twice. */
function forest(facts, root, name) {
  const nodes = [];
  const waiting = [...facts];
  const touches = (fact, key) => fact.subject === key || fact.object === key;
  while (waiting.length) {
    const start = waiting.some((fact) => touches(fact, root)) ? root : waiting[0].subject;
    const tree = [{ key: start, text: name(start), depth: 0, children: [] }];
    for (const parent of tree) {
      for (const fact of waiting.filter((one) => touches(one, parent.key))) {
        waiting.splice(waiting.indexOf(fact), 1);
        tree.push(branch(parent, fact, name));
      }
    }
    nodes.push(...tree);
  }
  return nodes;
}

function branch(parent, fact, name) {
  const outward = fact.subject === parent.key;
  const key = outward ? fact.object : fact.subject;
  const node = {
    key,
    text: name(key),
    label: name(fact.relation),
    outward,
    parent,
    depth: parent.depth + 1,
    children: [],
  };
  parent.children.push(node);
  return node;
}

function withGuess(nodes, guess, name) {
  const parent = guess && nodes.find((node) => node.key === guess.subject);
  return parent ? [...nodes, Object.assign(branch(parent, guess, name), { guessed: true })] : nodes;
}

/** Null if it does not fit. */
function columns(nodes, guess, centred, width, name) {
  const ends = guess && [guess.subject, guess.object].map((key) => nodes.find((node) => node.key === key));
  const isChain = nodes.every((node, place) => node.depth === place);
  const hasArc = isChain && ends?.every(Boolean);
  if (!hasArc) nodes = withGuess(nodes, guess, name);
  for (const node of nodes) node.column = centred && node.depth === 1 && !node.outward ? -1 : node.depth;
  const widest = COLUMN_WIDTHS.find((limit) => placeAcross(nodes, limit, isChain) <= width);
  if (!widest) return null;
  const usedWidth = placeAcross(nodes, widest, isChain);
  const height = placeDown(nodes) * ROW + (hasArc ? ARC_DEPTH : 0);
  const edges = nodes.filter((node) => node.parent).map((node) => sideEdge(node, isChain));
  return picture(usedWidth, height, edges, hasArc && arc(...ends, name(guess.relation)), nodes.map(box));
}

/** Returns the width taken. No name or label is wider than `widest`. */
function placeAcross(nodes, widest, isChain) {
  const numbers = [...new Set(nodes.map((node) => node.column))].sort((a, b) => a - b);
  const lanes = numbers.map((column) => {
    const members = nodes.filter((node) => node.column === column);
    const labels = Math.min(widest, Math.max(...members.map((node) => measure(node.label ?? "", 12))));
    const gap = column ? labels + ARROW_ROOM + (isChain ? 4 : BEND) : 0;
    return { column, members, gap, width: Math.max(...members.map((node) => boxWidth(node, widest))) };
  });
  let x = 1;
  for (const { column, members, gap, width: laneWidth } of lanes) {
    if (column > 0) x += gap;
    for (const node of members) {
      node.width = boxWidth(node, laneWidth);
      node.x = column < 0 ? x + laneWidth - node.width : x;
    }
    x += laneWidth + (column < 0 ? gap : 0);
  }
  return x + 1;
}

/** Each leaf has a row, and each parent is level with the middle of its children. Returns the number of rows. */
function placeDown(nodes) {
  const leaves = (children) => children.reduce((sum, child) => sum + Math.max(1, leaves(child.children)), 0);
  const sides = (node) => [true, false].map((left) => node.children.filter((child) => child.column < 0 === left));
  const rows = (node) => Math.max(1, ...sides(node).map(leaves));
  function place(node, top) {
    node.y = (top + rows(node) / 2) * ROW;
    for (const side of sides(node))
      side.reduce((row, child) => place(child, row), top + (rows(node) - leaves(side)) / 2);
    return top + rows(node);
  }
  return nodes.filter((node) => !node.parent).reduce((row, root) => place(root, row), 0);
}

function sideEdge(node, isChain) {
  const { parent, y } = node;
  const way = node.column < 0 ? -1 : 1;
  const from = way > 0 ? parent.x + parent.width : parent.x;
  const to = way > 0 ? node.x : node.x + node.width;
  const level = from + way * (isChain ? 0 : BEND);
  const middle = (from + level) / 2;
  const path = `M${from} ${parent.y}C${middle} ${parent.y} ${middle} ${y} ${level} ${y}H${to}`;
  const head = node.outward ? arrow(to, y, way > 0 ? 0 : 180) : arrow(from, parent.y, way > 0 ? 180 : 0);
  const text = label(node.label, (level + to) / 2, y - 7, Math.abs(to - level) - 12, "middle");
  return edge(node.guessed, path, head, text);
}

function arc(subject, object, relation) {
  const [from, to] = [subject, object].map((node) => node.x + node.width / 2);
  const top = subject.y + NODE_HEIGHT / 2;
  const bottom = top + ARC_DEPTH;
  const turn = 16 * Math.sign(to - from);
  const path = `M${from} ${top}V${bottom - 16}q0 16 ${turn} 16H${to - turn}q${turn} 0 ${turn} -16V${top}`;
  const text = label(relation, (from + to) / 2, bottom - 7, Math.abs(to - from) - 30, "middle");
  return edge(true, path, arrow(to, top, -90), text);
}

function outline(nodes, guess, width, name) {
  const inOrder = (node) => [node, ...node.children.flatMap(inOrder)];
  const rows = withGuess(nodes, guess, name)
    .filter((node) => !node.parent)
    .flatMap(inOrder);
  rows.forEach((node, row) => {
    node.x = 1 + node.depth * INDENT;
    node.y = NODE_HEIGHT / 2 + 1 + row * OUTLINE_ROW;
    node.width = boxWidth(node, width - node.x - 1);
  });
  const edges = rows.filter((node) => node.parent).map((node) => elbow(node, width));
  return picture(width, rows.at(-1).y + NODE_HEIGHT / 2 + 1, edges.reverse(), rows.map(box));
}

function elbow(node, width) {
  const [x, top] = [node.parent.x + 13, node.parent.y + NODE_HEIGHT / 2];
  const head = node.outward ? arrow(node.x, node.y, 0) : arrow(x + 3, node.y, 180);
  const text = label(node.label, node.x + 4, node.y - NODE_HEIGHT / 2 - 5, width - node.x - 6, "start");
  return edge(node.guessed, `M${x} ${top}V${node.y - 6}q0 6 6 6H${node.x}`, head, text);
}

const picture = (width, height, ...parts) => svg("svg", { width, height, role: "group", "aria-label": "Facts" }, parts);

const edge = (guessed, d, ...parts) => svg(`g.edge${guessed ? ".guessed" : ""}`, svg("path.line", { d }), parts);

const arrow = (x, y, angle) =>
  svg("path.head", { d: "M0 0l-7-3.5v7z", transform: `translate(${x} ${y}) rotate(${angle})` });

const label = (text, x, y, room, anchor) =>
  svg("text", { x, y, "text-anchor": anchor }, fitted(text, room, 12), svg("title", text));

const box = ({ key, text, x, y, width, depth }) =>
  svg(
    `a.node${depth ? "" : ".root"}`,
    { href: entityAddress(key) },
    svg("title", text),
    svg("rect", { x, y: y - NODE_HEIGHT / 2, width, height: NODE_HEIGHT, rx: NODE_HEIGHT / 2 }),
    svg("text", { x: x + width / 2, y: y + 4.5, "text-anchor": "middle" }, fitted(text, width - PADDING, 13)),
  );

const boxWidth = (node, limit) => Math.min(limit, measure(node.text, 13) + 2 * PADDING + 4);

function measure(text, size) {
  ruler.font = `500 ${size}px ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text.slice(0, 200)).width;
}

function fitted(text, room, size) {
  if (measure(text, size) <= room) return text;
  const letters = [...text.slice(0, 200)];
  while (letters.length && measure(`${letters.join("")}…`, size) > room) letters.pop();
  return `${letters.join("")}…`;
}
