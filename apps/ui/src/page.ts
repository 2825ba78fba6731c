const ICON =
  "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24' stroke-width='3.4' stroke-linecap='round'%3E%3Cpath d='M8 3v18M16 3v18' stroke='%23a5a1f5'/%3E%3Cpath d='M3 8h18M3 16h18' stroke='%235048d8'/%3E%3C/svg%3E"

/** The one page. It holds nothing of the project's. `scripts` are its own tags. */
export const page = (scripts: string, head = ''): string => `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="referrer" content="no-referrer">
${head}<title>Weft</title>
<link rel="icon" href="${ICON}">
<link rel="stylesheet" href="assets/main.css">
</head>
<body>
<div id="root"></div>
<noscript>These pages need JavaScript.</noscript>
${scripts}
</body>
</html>
`
