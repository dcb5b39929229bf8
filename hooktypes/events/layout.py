from hooktypes.events.records import merged_fields as merged_fields  # SHIM
