// Written by `hooktypes build` from the plugin's atoms; do not edit.
declare module "claude-code" {
  interface PluginState {
    "mod": {
      "calls": number
    }
  }
}
