import dagre from '@dagrejs/dagre'
import { Background, Controls, type Edge, ReactFlow, type Viewport } from '@xyflow/react'
import { useLayoutEffect, useMemo, useRef, useState } from 'react'
import { type BoxNode, BoxView, handleOf, SIZES } from './box-node.tsx'
import type { Picture } from './picture.ts'

const NODE_TYPES = { box: BoxView }
const MOST_ROWS = 24
/** Below this, names cannot be read. The graph then opens on the selection, and the rest is a drag away. */
const SMALLEST_OPENING_ZOOM = 0.72
const MARGIN = 40

function laidOut({ boxes, lines }: Picture, chosen: string) {
  const graph = new dagre.graphlib.Graph().setGraph({ rankdir: 'LR', nodesep: 18, ranksep: 64, ranker: 'tight-tree' })
  const nodes = boxes.map((box) => {
    const { id, columns } = box.entry
    const isChosen = id === chosen
    const rows = columns.filter(({ name }, i) => box.lit.has(name) || (isChosen && i < MOST_ROWS))
    const more = isChosen ? columns.length - rows.length : 0
    const size = { width: SIZES.width, height: SIZES.head + SIZES.row * (rows.length + Number(more > 0)) }
    graph.setNode(id, { ...size })
    return { id, type: 'box' as const, ...size, data: { box, rows, more, isChosen } }
  })
  for (const { from, to } of lines) graph.setEdge(from.entry, to.entry, {})
  dagre.layout(graph)
  const edges = lines.map(
    ({ from, to, role, isLit }, i): Edge => ({
      id: String(i),
      source: from.entry,
      target: to.entry,
      sourceHandle: handleOf(from.column),
      targetHandle: handleOf(to.column),
      className: `${isLit ? 'lit' : ''} ${role ?? ''}`,
    }),
  )
  const placed = nodes.map((node): BoxNode => {
    const { x = 0, y = 0 } = graph.node(node.id)
    return { ...node, position: { x: x - node.width / 2, y: y - node.height / 2 } }
  })
  const { width = 0, height = 0 } = graph.graph()
  return { nodes: placed, edges, width, height, centre: graph.node(chosen) as { x: number; y: number } }
}

function opening({ width, height, centre }: ReturnType<typeof laidOut>, frame: DOMRect): Viewport {
  const fitting = Math.min((frame.width - 2 * MARGIN) / width, (frame.height - 2 * MARGIN) / height, 1)
  const zoom = Math.max(fitting, SMALLEST_OPENING_ZOOM)
  const along = (room: number, length: number, middle: number) =>
    length * zoom <= room - MARGIN
      ? (room - length * zoom) / 2
      : Math.min(MARGIN, Math.max(room - MARGIN - length * zoom, room / 2 - middle * zoom))
  return { zoom, x: along(frame.width, width, centre.x), y: along(frame.height, height, centre.y) }
}

/** It is made anew for each selection, so `takesFocus` gives the keyboard its place back. */
export function Graph({ picture, chosen, takesFocus }: { picture: Picture; chosen: string; takesFocus: boolean }) {
  const layout = useMemo(() => laidOut(picture, chosen), [picture, chosen])
  const frame = useRef<HTMLDivElement>(null)
  const [viewport, setViewport] = useState<Viewport>()
  useLayoutEffect(
    () => setViewport((set) => set ?? (frame.current ? opening(layout, frame.current.getBoundingClientRect()) : set)),
    [layout],
  )
  const focus = () => {
    const box = frame.current?.querySelector('.chosen')
    if (takesFocus)
      (box?.querySelector<HTMLElement>('[aria-current]') ?? box?.querySelector('a'))?.focus({ preventScroll: true })
  }
  // Tabbing to a box that is out of view brings it in.
  const reveal = ({ target }: { target: Element }) => {
    const [own, room] = [target.getBoundingClientRect(), frame.current?.getBoundingClientRect()]
    if (!room || !viewport || !target.closest('.box') || !target.matches(':focus-visible')) return
    const shift = (start: number, end: number) => Math.max(0, MARGIN - start) - Math.max(0, MARGIN - end)
    setViewport({
      ...viewport,
      x: viewport.x + shift(own.left - room.left, room.right - own.right),
      y: viewport.y + shift(own.top - room.top, room.bottom - own.bottom),
    })
  }
  return (
    <div className="graph" ref={frame}>
      {viewport && (
        <ReactFlow
          nodes={layout.nodes}
          edges={layout.edges}
          nodeTypes={NODE_TYPES}
          viewport={viewport}
          onViewportChange={setViewport}
          onInit={focus}
          onFocus={reveal}
          minZoom={0.1}
          nodesDraggable={false}
          nodesConnectable={false}
          nodesFocusable={false}
          edgesFocusable={false}
          elementsSelectable={false}
        >
          <Background gap={20} />
          <Controls showInteractive={false} />
        </ReactFlow>
      )}
    </div>
  )
}
