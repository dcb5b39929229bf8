#!/bin/sh
# Finds hooktypes for one hooks module. Where it is missing, this sets it up or says how to.
# Written by `hooktypes install`; do not edit. It is started as: sh THIS run MODULE FLAGS...
# It prints hooktypes' answer, or else says why there is none and exits with status 1.
# Every event comes through here, so it starts no other program while the environment exists.
# With Windows line ends, the next line sets a carriage return. Only a line that ends in a comment runs.
line_end=
[ -z "$line_end" ] || { echo 'hooktypes: the launcher has Windows line ends; run `hooktypes install` on its module again' >&2; exit 1; } #

@SETTINGS@

module=$2
# What belongs to this machine alone.
state=${0%/*}/local
own_env=$state/$name.runtime
broken=

# Succeeds, and sets $env and $program, if the environment $1 has hooktypes.
found_in() {
  env=$1 python=
  program=$1/Scripts/hooktypes.exe
  [ -f "$program" ] && return
  program=$1/bin/hooktypes
  [ -f "$program" ] || return
  # The program's first line names its Python by a path that is wrong once the folder has moved.
  [ -f "$1/pyvenv.cfg" ] && python=$1/bin/python
  [ -x "${python:-$program}" ] && return
  broken=${broken:-$python}
  return 1
}

# Looks in the checkout $1, and then where `install` ran from, if it left a note of that there.
found_for() {
  [ "$kind" = script ] && found_in "$1${own_env#"$root"}" && return
  found_in "$1/$venv" || found_in "$1${own_env#"$root"}" && return
  note=$1${state#"$root"}/$name.path
  [ -f "$note" ] && read -r noted <"$note" && found_in "$noted" && return
  found_in "$1/.venv"
}

# In a git worktree, .git is a file that leads to the main checkout.
found_for_main_checkout() {
  top=$root
  until [ -e "$top/.git" ]; do
    case $top in */*) top=${top%/*} ;; *) return 1 ;; esac
  done
  [ -f "$top/.git" ] && read -r _ git_dir <"$top/.git" || return
  case $git_dir in /* | ?:*) ;; *) git_dir=$top/$git_dir ;; esac
  found_for "${git_dir%/.git/worktrees/*}${root#"$top"}"
}

found_on_path() {
  env= python=
  program=hooktypes
  command -v hooktypes >/dev/null
}

has_uv() {
  for uv in uv @UV_AT_HOME@; do
    command -v "$uv" >/dev/null && return
  done
  return 1
}

# The folder ignores itself, so git shows nothing of it even after the launcher has gone.
make_state() {
  mkdir -p "$state" && { [ -s "$state/.gitignore" ] || echo '*' >"$state/.gitignore"; }
}

# uv runs a passing copy of hooktypes, which makes the environments. If the project's uv settings
# rule that copy out, a second try is made without them.
set_up() (
  case $hooktypes in ./*) hooktypes=$root/${hooktypes#./} ;; esac
  for folder in "$root" /; do
    cd "$folder" && "$uv" run --quiet --isolated --no-project --python '>=3.11' --with "$hooktypes" \
      python -P -m hooktypes.requirements.set_up "$1" "$own_env" "$hooktypes"@PACKAGES@ && exit
  done
) </dev/null >&2

# Sets up for the module or project $1, unless that was done since the other files last changed.
bring_up_to_date() {
  for file in "$0" "$@"; do
    found_in "$own_env" && { [ ! -e "$file" ] || [ "$own_env.ready" -nt "$file" ]; } && continue
    [ -n "$hooktypes" ] && has_uv && make_state && rm -f "$own_env.ready" && set_up "$1"
    return
  done
}

found_anywhere() {
  found_for "$root" || found_for_main_checkout || found_on_path
}

# A module that starts so needs nothing but hooktypes, and any copy of that will do.
has_empty_block() {
  { read -r first && read -r second && read -r third; } <"$module" &&
    [ "$first|$second|$third" = '# /// script|# dependencies = []|# ///' ]
}

found() {
  case $kind in
    script)
      [ ! -e "$own_env" ] && has_empty_block && found_anywhere && return
      bring_up_to_date "$module"
      ;;
    uv-project)
      [ ! -e "$own_env.syncing" ] && found_in "$root/$venv" && return
      project=$root/${venv%.venv}
      bring_up_to_date "${project}pyproject.toml" "${project}uv.lock" "$project.venv/pyvenv.cfg"
      ;;
  esac
  found_anywhere
}

give_up() {
  printf 'hooktypes: %s\n' "$*" >&2
  exit 1
}

quoted() {
  printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"
}

# Succeeds, and sets $base to the first of these Pythons that hooktypes runs on.
has_new_python() {
  for base; do
    "$base" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && return
  done
  return 1
}

# Gives the cause $1, and the command that installs hooktypes and what the module imports.
# $2 is the environment to mend, if there is one. Otherwise the command makes a new one.
advise() {
  [ -n "$hooktypes" ] || give_up "$1. Ask where your team keeps hooktypes, which is on no" \
    "package index. It goes in $root/$venv."
  target=$2 make= clear=
  if [ -z "$target" ]; then
    # What is installed in the project's environment is the project's choice.
    target=$venv
    [ "$kind" = plain ] && [ ! -e "$root/$venv" ] && [ ! -e "$root/pyproject.toml" ] ||
      { make_state; target=${own_env#"$root"/}; }
    [ -e "$root/$target" ] && clear='--clear '
  fi
  if [ "$OS" = Windows_NT ]; then own=Scripts/python; else own=bin/python; fi
  # With the project's Python, a new environment can borrow the project's packages.
  theirs=$root/$venv/$own
  own=$(quoted "$target/$own")
  if has_uv; then
    [ "$kind" != script ] && has_new_python "$theirs" && pythons=$base
    [ -n "$2" ] || make="$(quoted "$uv") venv $clear--python $(quoted "$pythons") $(quoted "$target") && "
    add="$(quoted "$uv") pip install --python $own${is_damaged:+ --reinstall-package hooktypes}"
  elif [ -n "$2" ]; then
    # An environment that uv made has no pip.
    make="$own -m ensurepip && ${is_damaged:+$own -m pip uninstall --yes hooktypes && }"
    add="$own -m pip install"
  else
    has_new_python "$theirs" python3 py python3.15 python3.14 python3.13 python3.12 python3.11 ||
      give_up "$1. It needs Python 3.11 or later: install that or uv, and try again."
    make="$(quoted "$base") -m venv $clear$(quoted "$target") && echo '*' >$(quoted "$target/.gitignore") && "
    add="$own -m pip install"
  fi
  give_up "$1. Run this in a terminal:
  cd $(quoted "$root") && $make$add $(quoted "$hooktypes")$packages"
}

main() {
  cannot="${module##*/} cannot run, because" is_damaged=
  [ -e "$module" ] || give_up "$cannot the file is missing, as after a switch of branch." \
    "Restore it, or in the project root run: $install --remove"
  if ! found; then
    [ -z "$broken" ] && advise "$cannot hooktypes is not installed here"
    advise "$cannot $broken leads to a Python that is gone"
  fi
  # With this variable set, status 3 says that the module imports a package that is missing.
  # With "borrow", the module may import what the project's own environment has.
  case $kind:$env in script:* | */"$venv") packages_from=own ;; *) packages_from=borrow ;; esac
  answer=$(HOOKTYPES_LAUNCHER=$packages_from ${python:+"$python"} "$program" "$@")
  status=$?
  [ "$status" = 0 ] && [ -n "$answer" ] && printf '%s\n' "$answer" && exit
  if [ "$status" = 3 ]; then
    [ "$kind$env" = "script$own_env" ] && give_up "list that package in the script block."
    [ "$kind" = uv-project ] && give_up "run \`uv sync\`, or add that package with \`uv add\`." \
      "If the project's Python is older than 3.11, list it in a script block and run: $install"
    advise "$cannot a package is missing. If the command below lacks it, add it" "$env"
  fi
  help=$(${python:+"$python"} "$program" "$1" --help 2>/dev/null)
  [ -n "$help" ] || is_damaged=1 advise "$cannot $program is damaged, and gives no answer" "$env"
  for flag; do
    case $flag in --root | --remind | --private-options) ;; *) continue ;; esac
    case $help in *"$flag"*) continue ;; esac
    is_damaged=1 advise "$program is older than the entries of ${module##*/}" "$env"
  done
  # hooktypes works, so it has said what is wrong.
  [ "$status" -le 2 ] || give_up "${module##*/} ended with status $status, and gave no answer."
  exit 1
}

main "$@"
