"""The files that `rg --type` selects. A type that is not listed here may select any file."""

_ENDINGS = {
    "c": "c h H cats",
    "cpp": "cpp cc cxx hpp hh hxx h H C inl",
    "cs csharp": "cs",
    "config": "cfg conf config ini",
    "css": "css scss",
    "csv": "csv",
    "dart": "dart",
    "elixir": "ex eex exs heex leex livemd",
    "go": "go",
    "graphql": "graphql graphqls",
    "haskell": "hs lhs cpphs c2hs hsc",
    "html": "htm html ejs",
    "java": "java jsp jspx properties",
    "js": "js jsx vue cjs mjs",
    "json": "json sarif",
    "kotlin": "kt kts",
    "lock": "lock",
    "log": "log",
    "lua": "lua",
    "md markdown": "md markdown mdown mdwn mkd mkdn mdx",
    "php": "php php3 php4 php5 php7 php8 pht phtml",
    "protobuf": "proto",
    "py python": "py pyi",
    "rst": "rst",
    "ruby": "rb rbw gemspec rake",
    "rust": "rs",
    "scala": "scala sbt",
    "sh": "sh bash bashrc zsh ksh csh cshrc tcsh env",
    "sql": "sql psql",
    "svelte": "svelte",
    "swift": "swift",
    "tf": "tf tfvars tf.json tfvars.json tfrc",
    "toml": "toml",
    "ts typescript": "ts tsx cts mts",
    "txt": "txt",
    "vue": "vue",
    "xml": "xml xml.dist dtd xsl xslt xsd xjb rng sch xhtml",
    "yaml": "yaml yml",
    "zig": "zig",
}
_NAMES = {
    "docker": "*Dockerfile*",
    "json": "composer.lock",
    "lock": "package-lock.json",
    "make": "[Mm]akefile* GNUmakefile* *.mk *.mak",
    "ruby": "Gemfile Rakefile config.ru .irbrc",
    "sh": ".*profile profile .*login .*logout *shrc *shenv",
    "tf": ".terraformrc terraform.rc",
    "toml": "Cargo.lock",
}


def globs_of_type(name: str) -> list[str]:
    """The globs for the names of such files, or none if the type is not listed."""
    endings = next((each for names, each in _ENDINGS.items() if name in names.split()), "")
    return [f"*.{ending}" for ending in endings.split()] + _NAMES.get(name, "").split()
