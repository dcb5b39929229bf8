// Turns a tree from Python into the engine's elements. Written by `hooktypes build`; do not edit.

// Elements that some surfaces lack. There the engine's constructor gives an empty Box.
const OPTIONAL = ["Svg", "Raster", "Image"]
// The engine calls a callback failed after 10 s, even one that is only waiting for the user. So it
// is answered before that, and the callback runs on under its own budget.
const PRESS_MS = 8_000

// `table` holds the surface's constructors. `press(node, prop, args)` runs a Python callback.
export function elementsOf(node, table, press) {
  if (typeof node === "string") return node
  const children = node.children?.map((child) => elementsOf(child, table, press))
  const isFromBeneath = (node.raster ?? node.image)?.plugin
  if (node.press?.callbacks || (OPTIONAL.includes(node.type) && !isFromBeneath)) {
    const props = { ...node.props, ...(node.hover && { hover: node.hover }) }
    for (const prop of node.press?.callbacks ?? []) {
      props[prop] = (...args) => atMost(PRESS_MS, press(node, prop, args))
    }
    return h(table[node.type], props, ...(children ?? []))
  }
  return children ? { ...node, children } : node
}

// The element of `fresh` that stands for `node` of the earlier tree: the same type and key.
export function counterpart(node, earlier, fresh) {
  const alike = ({ press, type, props }) =>
    press?.callbacks && type === node.type && props.key === node.props.key
  const [before, now] = [earlier, fresh].map((tree) => [...walk(tree)].filter(alike))
  // Elements that share a key are told apart by their order, unless their number has changed.
  return before.length === now.length ? now[before.indexOf(node)] : undefined
}

function atMost(ms, work) {
  let timer
  const late = new Promise((resolve) => (timer = setTimeout(resolve, ms)))
  return Promise.race([work, late]).finally(() => clearTimeout(timer))
}

function* walk(node) {
  yield node
  for (const child of node.children ?? []) yield* walk(child)
}
