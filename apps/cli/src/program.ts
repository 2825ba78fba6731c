import { Command, Option } from 'commander'
import manifest from '../package.json' with { type: 'json' }
import { addAutomation } from './flags/automation.ts'
import { addChecking } from './flags/checking.ts'
import { addExploring } from './flags/exploring.ts'
import { addHousekeeping, addInit } from './flags/housekeeping.ts'
import { addPlanning } from './flags/planning.ts'
import { accepting, addFormats, collect } from './flags/shared.ts'
import { addStyle } from './flags/style.ts'
import { addSwitching } from './flags/switching.ts'
import { addTesting } from './flags/testing.ts'
import { addTools } from './flags/tools.ts'
import { addViewing } from './flags/viewing.ts'

const GROUPS = {
  Deploy: [addInit, addPlanning],
  Check: [addTesting, addChecking, addStyle],
  Explore: [addViewing, addExploring],
  Maintain: [addHousekeeping, addTools],
  'Come from dbt or SQLMesh': [addSwitching],
  Automate: [addAutomation],
}

export function createProgram(): Command {
  const program = new Command('weft')
    .description('Builds SQL models into tables, and rebuilds only what reads a changed column.')
    .version(manifest.version, '--version')
    .option('-p, --paths <folder>', "the project's folder (default: the current one); repeat it for several", collect)
    .option('--vars <variables>', 'set variables, as name=value or a YAML map', collect)
    .option('--config <name>', 'use this export of config.ts')
    .addOption(new Option('--gateway <name>', 'the gateway to use').env('SQLMESH_GATEWAY'))
    .addOption(new Option('--dotenv <file>', 'read this in place of .env').env('SQLMESH_DOTENV_PATH'))
    .option('--target <name>', "in a dbt project: the profile's target to use")
    .option('--profiles-dir <folder>', 'in a dbt project: the folder of profiles.yml')
    .addOption(new Option('--project-dir <folder>').hideHelp())
    .configureHelp({
      subcommandTerm: (command) => `${command.name()} ${command.usage().replace('[options]', '').trim()}`,
    })
    .exitOverride()
  accepting(program, '--ignore-warnings', '--debug', '--log-to-stdout', '--log-file-dir <folder>')
  for (const [title, adders] of Object.entries(GROUPS))
    for (const add of adders) add(program.commandsGroup(`${title}:`))
  addFormats(program)
  program.commandsGroup('Explore:').helpCommand(true)
  return program
}
