# Types with no module of their own at run time. Private: import from `hooktypes`.
