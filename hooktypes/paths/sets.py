"""The named sets of paths, which go wherever a pattern does."""

from hooktypes.paths import Folders

# docs/guards.md lists these, and a test holds the two together.
SECRET_PATTERNS = """
.env .env[._-]* *.env .envrc .dev.vars
*.pem *.key *.p8 *.p12 *.pfx *.jks *.keystore *.ppk *.kdbx
id_rsa* id_dsa* id_ecdsa* id_ed25519*
.netrc _netrc .npmrc .pypirc .pgpass .my.cnf .s3cfg .git-credentials .htpasswd .vault-token
credentials.json .credentials.json client_secret*.json service[-_]account*.json serviceAccount*.json
secrets.json secrets.yml secrets.yaml secrets.toml secret*.tfvars *.tfstate *.tfstate.backup
*.kubeconfig /secrets/* /.secrets/*
//**/.ssh/* //**/.aws/credentials //**/.kube/config //**/.docker/config.json //etc/shadow
~/.aws/*/cache/ ~/.azure/ ~/.config/gcloud/ ~/.config/gh/hosts.yml ~/.config/git/credentials
~/.config/sops/age/ ~/.gnupg/ ~/.password-store/ ~/Library/Keychains/
~/.cargo/credentials* ~/.gem/credentials ~/.terraform.d/credentials* ~/.m2/settings.xml
~/.cache/huggingface/token ~/.codex/auth.json
!*[._-]example !*[._-]sample !*[._-]template !*.dist !*.tpl !*.tmpl !*.md !.gitkeep !.gitignore
!.env[._-]example* !.env[._-]sample* !.env[._-]template* !.env.defaults !.env.schema !.env.d.ts
!*example.env !*sample.env !*template.env !*.example.json !*.sample.json !*.env/
!*.pub !*.pub.pem !*public*.pem !*public*.key !pubkey.pem
!*cert.pem !*.crt.pem !*chain.pem !ca.pem !*[._-]ca.pem !*bundle.pem
!//**/.ssh/known_hosts* !//**/.ssh/authorized_keys !//**/.ssh/config
!/secrets/*.py !/secrets/*.go !//**/node_modules/ !//**/site-packages/ !//etc/ssl/certs/
"""


class PathSet:
    """A set of paths that has a name. Exceptions with `!` may follow it."""

    def __init__(self, name: str) -> None:
        self._name = name

    def lines(self, folders: Folders, rule_file: str | None) -> list[str]:
        """Its patterns. `rule_file` is the Python file in which the rule was written."""
        if self is HOOKS:
            from hooktypes.paths.hook_files import hook_patterns

            return hook_patterns(folders, rule_file)
        return SECRET_PATTERNS.split() if self is SECRETS else []

    def __repr__(self) -> str:
        return self._name

    def __reduce__(self) -> str:
        return self._name


SECRETS = PathSet("SECRETS")
OUTSIDE = PathSet("OUTSIDE")
HOOKS = PathSet("HOOKS")
