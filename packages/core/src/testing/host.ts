import type { Adapter, ConnectionSettings, Driver } from '../adapter.ts'
import { guardedAdapter } from '../config/secrets.ts'
import type { Project } from '../project/load-project.ts'
import type { TemplateValues } from './test-template.ts'

export interface TestGateway extends TemplateValues {
  /** To the embedded engine. */
  readonly connection: ConnectionSettings
}

/** What tests run in: a project, and the embedded engine, which is opened only if some test has to run. */
export class TestHost {
  private readonly gateways = new Map<string, TestGateway>()
  private opened?: { readonly settings: string; readonly adapter: Adapter }

  constructor(
    readonly project: Project,
    readonly driver: Driver,
    readonly now: number,
    private readonly loadGateway: (name: string) => TestGateway,
  ) {}

  /** The folder that the paths in results start at. */
  get base(): string {
    return (this.project.folders[0] ?? this.project).directory
  }

  gateway(name = this.project.config.gateway): TestGateway {
    const gateway = this.gateways.get(name) ?? this.loadGateway(name)
    this.gateways.set(name, gateway)
    return gateway
  }

  /** One is open at a time, since two connections may name one file. */
  async open(connection: ConnectionSettings): Promise<Adapter> {
    const settings = JSON.stringify(connection)
    if (this.opened?.settings !== settings) await this.close()
    const { directory, config } = this.project
    this.opened ??= {
      settings,
      adapter: guardedAdapter(await this.driver.open(connection, { directory, readOnly: false }), config.env),
    }
    return this.opened.adapter
  }

  async close(): Promise<void> {
    const { opened } = this
    this.opened = undefined
    await opened?.adapter.close()
  }
}
