"""HT2xx: settings files, plugins and marketplaces."""
