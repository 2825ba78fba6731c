import { FACES } from './faces.ts'
import { storiesOn } from './stories.ts'

storiesOn(FACES.gitlab)
