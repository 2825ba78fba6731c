/** What a job must reach. Each gives its words, and whether Weft's run and the other's meet it. */
export const faster = (times) => ({
  text: `${times}x or more`,
  isMet: (ours, theirs) => theirs.seconds / ours.seconds >= times,
})

export const atMost = (times, measure = 'seconds') => ({
  text: `${times}x at most`,
  isMet: (ours, theirs) => ours[measure] / theirs[measure] <= times,
})

export const memoryShare = (part) => ({
  text: `1/${part} of the memory`,
  isMet: (ours, theirs) => ours.megabytes * part <= theirs.megabytes,
})

export const memoryBelow = (megabytes) => ({
  text: `under ${megabytes} MB`,
  isMet: (ours) => ours.megabytes < megabytes,
})

export const tripsBelow = (count) => ({ text: `under ${count}`, isMet: (ours) => ours.trips < count })

export const within = (seconds) => ({ text: `${seconds * 1000} ms at most`, isMet: (ours) => ours.seconds <= seconds })
