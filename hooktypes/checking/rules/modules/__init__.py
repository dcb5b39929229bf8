"""HT1xx: hooks modules, and the entries that run them."""
