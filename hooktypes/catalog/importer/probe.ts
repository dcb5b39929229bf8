// The types that the importer asks the compiler to resolve.
import type * as Engine from 'claude-code'

export type Events = { [N in Engine.EventName]: Engine.Args<N> }
export type CommentedEvents = Engine.EventOf
export type Results = { [N in Engine.EventName]: Engine.EventResult<N> }
export type Chunks = { [N in Engine.StreamingEventName]: Engine.Chunk<N> }
export type Envelopes = Engine.ClassicHookInputs
export type Api = Engine.EngineInterface
export type State = {
  get: (ref: Engine.StateAddress) => Promise<Engine.StateRead>
  set: (ref: Engine.StateAddress, value: unknown, options?: Engine.StateSetOptions) => Promise<Engine.StateSetResult>
}

export type Inputs = Engine.BuiltinToolInputs & Engine.McpToolInputs
export type Outputs = { [N in keyof Inputs & string]: Engine.ToolResultOf<N> }

export type Surfaces = Engine.Elements
export type Drawn = { [E in Engine.RenderElement as E['type']]: E }
