import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { readText } from '@weft/core'
import {
  type ConfigOptions,
  ExactNumber,
  type Layer,
  nameSafeDigest,
  type YamlMap,
  type YamlValue,
} from '@weft/core/toolkit'
import type { Pass } from '../template/rendering.ts'
import { isMap, isSpelled, type Json, mapOf, optionalText, textOf } from '../values.ts'
import { givenVars, PROJECT_FILE, yamlAt } from './packages.ts'
import { connectionOf, outputOf, profileOf, targetNamed } from './profile.ts'
import { rendered } from './settings.ts'

/** As Weft's own files hold it. */
export function yamlValue(value: Json | undefined): YamlValue {
  if (isSpelled(value)) return new ExactNumber(value.$number, value.$number)
  if (Array.isArray(value)) return value.map(yamlValue)
  if (!isMap(value)) return (value ?? null) as YamlValue
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) => (item === undefined ? [] : [[key, yamlValue(item)]])),
  )
}

const LONGEST_STATE_NAME = 50

/** Targets and projects often share a database, and each has models of its own. */
export function stateSchemaOf(project: string, schema: string): string {
  const name = `${project}_${schema}`.toLowerCase().replace(/\W/g, '_')
  return name.length > LONGEST_STATE_NAME ? `${name.slice(0, LONGEST_STATE_NAME - 14)}_${nameSafeDigest(name)}` : name
}

/** BigQuery cannot hold state. */
export const LOCAL_STATE = { type: 'duckdb', database: 'weft_state.duckdb' }

function ignored(directory: string): string[] {
  const path = join(directory, '.dbtignore')
  const lines = existsSync(path) ? readText(path, '.dbtignore').split('\n') : []
  return lines.map((line) => line.trim()).filter((line) => /^[^#!]/.test(line))
}

/** The target as a gateway. One that only Weft's own configuration has runs the default target's models elsewhere. */
export function configure(options: ConfigOptions, env: Pass['env'], own: YamlMap): Layer {
  const { directory, profilesDirectory, home } = options
  const context = { env, vars: givenVars(options.variables) }
  const profile = profileOf(directory, profilesDirectory, context, home)
  const wanted = options.gateway || optionalText(own.default_gateway) || env.DBT_TARGET || profile.defaultTarget
  const gateway = mapOf(
    Object.entries(mapOf(own.gateways)).find(([name]) => name.toLowerCase() === wanted.toLowerCase())?.[1],
  )
  const isTarget = targetNamed(profile, wanted) !== undefined || !gateway.connection
  const output = outputOf(profile, isTarget ? wanted : profile.defaultTarget, context)
  const project = yamlAt(directory, PROJECT_FILE)
  const name = textOf(rendered(project.value.name, project, ['name'], context))
  const vars = mapOf(project.value.vars)
  const connected = isTarget && !mapOf(gateway.connection).type
  const settings = {
    default_gateway: wanted,
    model_defaults: { dialect: output.dialect },
    ignore_patterns: ignored(directory),
    variables: { ...vars, ...mapOf(vars[name]), target_schema: output.settings.schema },
    gateways: {
      [wanted]: {
        connection: connected ? connectionOf(output) : undefined,
        state_connection:
          connected && output.dialect === 'bigquery' && !gateway.state_connection ? LOCAL_STATE : undefined,
        state_schema: stateSchemaOf(name, textOf(output.settings.schema)),
      },
    },
  }
  const at = [profile.name, 'outputs', output.name]
  return {
    settings: yamlValue(settings) as YamlMap,
    placeOf: (path) =>
      path[0] === 'gateways'
        ? { file: profile.file.path, position: profile.file.positionOf([...at, ...path.slice(3)]) }
        : { file: PROJECT_FILE },
  }
}
