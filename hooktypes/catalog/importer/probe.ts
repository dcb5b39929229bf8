// The types that the importer asks the compiler to resolve.
import type * as Engine from 'claude-code'

export type Events = { [N in Engine.EventName]: Engine.Args<N> }
export type Results = { [N in Engine.EventName]: Engine.EventResult<N> }
export type Chunks = { [N in Engine.StreamingEventName]: Engine.Chunk<N> }
export type Envelopes = Engine.ClassicHookInputs
export type Api = Engine.EngineInterface
export type State = {
  get: (ref: Engine.StateAddress) => Promise<Engine.StateRead>
  set: (ref: Engine.StateAddress, value: unknown, options?: Engine.StateSetOptions) => Promise<Engine.StateSetResult>
}

export type Inputs = Engine.BuiltinToolInputs &
  Engine.McpToolInputs &
  Omit<UndeclaredInputs, keyof Engine.BuiltinToolInputs>
export type Outputs = {
  [N in keyof Inputs & string]: N extends Exclude<keyof UndeclaredOutputs, keyof Engine.BuiltinToolInputs>
    ? UndeclaredOutputs[N]
    : Engine.ToolResultOf<N>
}

// Native builds run Glob and Grep on request, yet leave them out of their declarations.
type Flags<Names extends string, Value> = { [N in Names]?: Value }
type Cutoff = Flags<'timedOut' | 'stoppedByMessage', boolean>
type Found = { numFiles: number; filenames: string[] } & Cutoff
type GrepMode = 'content' | 'files_with_matches' | 'count'

type UndeclaredInputs = {
  Glob: { pattern: string; path?: string }
  Grep: { pattern: string; output_mode?: GrepMode } & Flags<'path' | 'glob' | 'type', string> &
    Flags<'-A' | '-B' | '-C' | 'context' | 'head_limit' | 'offset', number> &
    Flags<'-i' | '-n' | '-o' | 'multiline', boolean>
}
type UndeclaredOutputs = {
  Glob: Found & { durationMs: number; truncated: boolean; totalMatches?: number; countIsComplete?: boolean }
  Grep: Found & { mode?: GrepMode; content?: string } &
    Flags<'numLines' | 'numMatches' | 'totalFiles' | 'totalLines' | 'appliedLimit' | 'appliedOffset', number>
}
