import type { CatalogueColumn } from '@weft/core/editing'
import { Handle, type Node, type NodeProps, Position } from '@xyflow/react'
import { kindText } from '../catalogue/catalogue.ts'
import { hrefOf, useRoute } from '../shell/route.ts'
import type { Box } from './picture.ts'

/** As in lineage.css. */
export const SIZES = { width: 224, head: 48, row: 24 }

export type BoxNode = Node<{ box: Box; rows: readonly CatalogueColumn[]; more: number; isChosen: boolean }, 'box'>

export const handleOf = (column: string | undefined): string => (column === undefined ? 'entry' : `column ${column}`)

const Handles = ({ column }: { column?: string }) => (
  <>
    <Handle type="target" position={Position.Left} id={handleOf(column)} isConnectable={false} />
    <Handle type="source" position={Position.Right} id={handleOf(column)} isConnectable={false} />
  </>
)

export function BoxView({ data: { box, rows, more, isChosen } }: NodeProps<BoxNode>) {
  const { entry, lit, hiddenBefore, hiddenAfter } = box
  const { params } = useRoute()
  const href = (column?: string) => hrefOf('lineage', entry.id, { ...params, column, all: undefined })
  const isCurrent = (name: string) => isChosen && name === params.column
  return (
    <div className={`box ${entry.type}${isChosen ? ' chosen' : ''}`}>
      <a className="box-head" href={href()} title={entry.name} draggable={false}>
        <b>{entry.name}</b>
        <small>
          <i className={`dot ${entry.type}`} /> {kindText(entry)}
        </small>
        <Handles />
        {hiddenBefore > 0 && <span className="beyond before">+{hiddenBefore}</span>}
        {hiddenAfter > 0 && <span className="beyond after">+{hiddenAfter}</span>}
      </a>
      {rows.map(({ name, type }) => (
        <a
          key={name}
          className={`box-row${lit.has(name) ? ' lit' : ''}`}
          href={href(isCurrent(name) ? undefined : name)}
          aria-current={isCurrent(name) || undefined}
          draggable={false}
        >
          <span>{name}</span> <small>{type?.toLowerCase()}</small>
          <Handles column={name} />
        </a>
      ))}
      {more > 0 && (
        <a className="box-row soft" href={hrefOf('catalogue', entry.id)}>
          and {more} more
        </a>
      )}
    </div>
  )
}
