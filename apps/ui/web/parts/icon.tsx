const PATHS = {
  catalogue: 'M4 5h16v14H4zM4 10h16M10 10v9',
  lineage: 'M3 10h5v4H3zM16 4h5v4h-5zM16 16h5v4h-5zM8 12c5 0 3-6 8-6M8 12c5 0 3 6 8 6',
  editor: 'M9 7l-5 5 5 5M15 7l5 5-5 5',
  plan: 'M7 4v8M3 8h8M13 17h8M18 4L6 20',
  environments: 'M12 4l9 4.5-9 4.5-9-4.5zM3 13l9 4.5 9-4.5M3 17l9 4.5 9-4.5',
  transpiler: 'M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4',
  search: 'M17 11a6 6 0 1 1-12 0 6 6 0 0 1 12 0zM15.5 15.5L20 20',
  theme: 'M20 12a8 8 0 1 1-16 0 8 8 0 0 1 16 0zM12 4v16M12 8l6-1M12 12h8M12 16l6 1',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  alert: 'M12 4l9 16H3zM12 10v4.5M12 17.3v.2',
  plus: 'M12 5v14M5 12h14',
}

export type IconName = keyof typeof PATHS

export const Icon = ({ name }: { name: IconName }) => (
  <svg className="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
)
