import { isAbsolute, relative, resolve } from 'node:path'
import type { Model, Models } from '@weft/core'
import { ALWAYS, ExactNumber, type TestTable, type UnitTest } from '@weft/core/toolkit'
import { findDialect } from '@weft/sql'
import { Document, Scalar, visit } from 'yaml'
import { LOCAL_STATE, stateSchemaOf } from '../project/configure.ts'
import { connectionOf, withFirstNames } from '../project/profile.ts'
import type { DbtProject } from '../project/project.ts'
import { isSpelled, type Json, type JsonMap, mapOf, mapValues, textOf } from '../values.ts'
import type { Names } from './names.ts'

/** Numbers keep their spelling. */
export function yamlText(value: unknown, flowsFrom = Number.POSITIVE_INFINITY): string {
  const spelled = (_: unknown, item: unknown) => {
    const text = isSpelled(item) ? item.$number : item instanceof ExactNumber ? item.text : undefined
    if (text === undefined) return item
    return Object.assign(new Scalar(text.includes('.') ? Number(text) : BigInt(text)), {
      minFractionDigits: text.split('.')[1]?.length,
    })
  }
  const document = new Document(value, spelled, { aliasDuplicateObjects: false })
  visit(document, {
    Map(key, map, path) {
      if (typeof key === 'number' && path.length >= flowsFrom) map.flow = true
    },
  })
  return document.toString({ lineWidth: 0 })
}

const SECRET_KEY = /password|passphrase|token|secret|private_key$|keyfile_json/

/** A secret that the profile spells out becomes an environment variable, since this file is meant to be committed. */
function withoutSecrets(value: Json | undefined, key: string, gateway: string, notes: string[]): Json | undefined {
  if (typeof value === 'string' && value.includes('env_var')) return value.replace(/\s*\|\s*as_\w+/g, '')
  if (Array.isArray(value)) return value.map((item) => withoutSecrets(item, '', gateway, notes) as Json)
  const isNested = typeof value === 'object' && value !== null && !isSpelled(value)
  if (isNested && key !== 'keyfile_json')
    return mapValues(value as JsonMap, (item, name) => withoutSecrets(item, name, gateway, notes))
  if (value === undefined || !SECRET_KEY.test(key) || key.endsWith('_uri')) return value
  const name = `${gateway}_${key}`.toUpperCase().replace(/\W/g, '_')
  notes.push(`Set ${name} to the ${key} of the target ${gateway}. It is not written to config.yaml.`)
  return `{{ env_var('${name}', '') }}`
}

/** Each target as a gateway, with the same state, so that the converted project goes on where this one is. */
export function configOf(project: DbtProject, folder: string, notes: string[]): JsonMap {
  const {
    profile,
    output,
    packages,
    folder: { directory },
  } = project
  const [root] = packages
  const moved = (path: Json | undefined) =>
    typeof path === 'string' && !isAbsolute(path) && !/^[\w]*:|\{/.test(path)
      ? relative(folder, resolve(directory, path))
      : path
  const gateways = Object.entries(profile.outputs).flatMap(([name, written]) => {
    const dialect = findDialect(textOf(written.type))?.name
    if (!dialect) return []
    const settings = withFirstNames(written)
    const schema = textOf(settings.schema ?? 'main')
    const connection = connectionOf({
      dialect,
      settings: {
        ...settings,
        path: moved(settings.path),
        keyfile: moved(settings.keyfile),
        threads: typeof settings.threads === 'number' ? settings.threads : 1,
      },
    })
    const gateway = {
      connection: withoutSecrets(connection, '', name, notes),
      state_connection: dialect === 'bigquery' ? { ...LOCAL_STATE, database: moved(LOCAL_STATE.database) } : undefined,
      state_schema: schema.includes('{') ? `${root.name.toLowerCase()}_${schema}` : stateSchemaOf(root.name, schema),
      variables: { target_schema: schema },
    }
    return [[name, gateway]]
  })
  const { [root.name]: own, ...vars } = mapOf(root.settings.vars)
  const variables = { ...vars, ...mapOf(own) }
  return {
    gateways: Object.fromEntries(gateways),
    default_gateway: profile.defaultTarget,
    model_defaults: { dialect: output.dialect, cron: ALWAYS },
    variables: Object.keys(variables).length > 0 ? variables : undefined,
  }
}

function tableOf({ content, types }: TestTable, more?: JsonMap): unknown {
  const columns = Object.keys(types).length > 0 ? types : undefined
  if ('query' in content) return { query: content.query, columns, ...more }
  if ('csv' in content) return { format: 'csv', rows: `${content.csv.text}\n`, columns, ...more }
  const rows = content.rows.map((row) => Object.fromEntries(content.columns.map(({ name }, i) => [name, row[i]])))
  return columns || more ? { rows, columns, ...more } : rows
}

/** A file of Weft's unit tests. */
export function testsFile(tests: readonly UnitTest[], models: Models, names: Names): string {
  const nameOf = (key: string) => names.inYaml(models.get(key) ?? ({ key, name: key } as Model))
  const entries = tests.map(({ name, model = '', description, inputs, query }) => {
    const given = Object.fromEntries(Object.entries(inputs).map(([key, table]) => [nameOf(key), tableOf(table)]))
    return [
      name,
      {
        model: nameOf(model),
        description,
        inputs: given,
        outputs: { query: tableOf(query as TestTable, { partial: true }) },
      },
    ]
  })
  return yamlText(Object.fromEntries(entries), 2)
}
