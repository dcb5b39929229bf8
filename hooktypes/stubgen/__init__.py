"""From the catalogue to `.pyi` files. Private: `make generate` and `hooktypes stubs` use it."""
