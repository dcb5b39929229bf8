#!/bin/sh
# Finds hooktypes for one hooks module. Where it is missing, this sets it up or says how to.
# Written by `hooktypes install`; do not edit. It is started as: sh THIS run MODULE FLAGS...
# Every event comes through here, so it starts no other program while the environment exists.

root=${0%/*/*/*}
name=guard
kind=plain
venv=.venv
pythons='>=3.11'
hooktypes='hooktypes @ git+https://example.com/team/hooktypes.git'
packages=''

module=$2
# What belongs to this machine alone. Git ignores the folder.
state=${0%/*}/local
script_env=$state/$name.env

# Succeeds, and sets $program, if the environment $1 has hooktypes.
found_in() {
  python=
  program=$1/Scripts/hooktypes.exe
  [ -f "$program" ] && return
  program=$1/bin/hooktypes
  # The program's first line names its Python by a path that is wrong once the folder has moved.
  [ -f "$1/pyvenv.cfg" ] && python=$1/bin/python
  [ -f "$program" ] && [ -x "${python:-$program}" ]
}

# Looks in the checkout $1, and then where `install` ran from, if it left a note of that there.
found_for() {
  found_in "$1/$venv" && return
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
  main=${git_dir%/.git/worktrees/*}${root#"$top"}
  { [ "$kind" = script ] && found_in "$main${script_env#"$root"}"; } || found_for "$main"
}

found_on_path() {
  python=
  program=hooktypes
  command -v hooktypes >/dev/null
}

has_uv() {
  for uv in uv "$HOME/.local/bin/uv" "$HOME/.cargo/bin/uv"; do
    command -v "$uv" >/dev/null && return
  done
  return 1
}

# Succeeds if the TOML in $file, apart from its comments, has a line that matches $1.
toml_has() {
  if [ "$kind" = script ]; then
    sed -n '\|# /// script|,\|^# ///[[:space:]]*$|s/^#//p' "$file"
  else
    cat "$file"
  fi | sed -E 's/(^|[[:space:]])#.*//' | grep -Eiq "$1"
}

# Has uv make the environment $1 from the dependencies in the file $2. The rest go to `uv sync`.
# hooktypes is on no package index, so a package of that name there must never be installed.
set_up() (
  env=$1 file=$2
  shift 2
  cd "$root" || exit
  export VIRTUAL_ENV="$env" UV_PROJECT_ENVIRONMENT="$env"
  with_url="[\"']hooktypes(\[[^]]*\])? *@"
  with_source="^ *\"?hooktypes\"? *(= *[[{]|\.)|sources(\.| *= *\{ *)hooktypes[] .=]"
  if toml_has "$with_url|$with_source"; then
    "$uv" sync --quiet --inexact "$@" || exit
    found_in "$env" && exit
    set --
  elif toml_has "[\"']hooktypes[][\"'<>=!~; ]"; then
    # It is listed by its name alone. A URL beside that name takes its place.
    [ -f "$env/pyvenv.cfg" ] || "$uv" venv --quiet --allow-existing --python "$pythons" "$env"
    set -- --requirements "$file"
  else
    # One of the dependencies may ask for it.
    set -- "$@" --no-binary-package hooktypes --no-build-package hooktypes
    "$uv" sync --quiet --inexact "$@" || exit
    set --
  fi
  [ -n "$hooktypes" ] && "$uv" pip install --quiet --python "$env" "$hooktypes" "$@"
) </dev/null >&2

# The environment of a script block is brought up to date when the module or this file changes.
found_for_script() {
  stamp=$state/$name.ready
  [ "$stamp" -nt "$module" ] && [ "$stamp" -nt "$0" ] && found_in "$script_env" && return
  has_uv && mkdir -p "$state" &&
    set_up "$script_env" "$module" --active --python "$pythons" --script "$module" &&
    touch "$stamp"
  found_in "$script_env"
}

# The environment of a uv project is the user's, so it is touched only if it lacks hooktypes.
found_for_uv_project() {
  unfinished=$state/$name.unfinished
  found_in "$root/$venv" && [ ! -e "$unfinished" ] && return
  has_uv && mkdir -p "$state" && touch "$unfinished" || return
  folder=$root/${venv%.venv}
  if [ -f "$folder/uv.lock" ]; then set -- --frozen; fi
  set_up "$root/$venv" "${folder}pyproject.toml" --project "$folder" "$@" && rm -f "$unfinished"
  found_in "$root/$venv"
}

found() {
  case $kind in
    script) found_for_script && return ;;
    uv-project) found_for_uv_project && return ;;
  esac
  found_for "$root" || found_for_main_checkout || found_on_path
}

if found; then
  ${python:+"$python"} "$program" "$@" && exit
  cause="${module##*/} gave no answer. If a package is missing,"
else
  cause="${module##*/} cannot run, because hooktypes is not installed here. To install it,"
  program=
fi

# The rest gives the command that installs hooktypes and what the module imports.

give_up() {
  printf 'hooktypes: %s %s\n' "$cause" "$1" >&2
  exit 1
}

quoted() {
  printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"
}

case $program in *"${script_env#"$root"}"/*) give_up "list it in the script block." ;; esac
[ -n "$hooktypes" ] ||
  give_up "ask where your team keeps hooktypes, which is on no package index. It goes in $root/$venv."

if [ "$OS" = Windows_NT ]; then base=py own=Scripts/python; else base=python3 own=bin/python; fi
own=$(quoted "$venv/$own")
if has_uv; then
  make="$(quoted "$uv") venv --python $(quoted "$pythons") $(quoted "$venv") && "
  [ -f "$root/$venv/pyvenv.cfg" ] && make=
  add="$(quoted "$uv") pip install --python $own"
else
  make="$base -m venv $(quoted "$venv") && "
  # An environment that uv made has no pip.
  [ -f "$root/$venv/pyvenv.cfg" ] && make="$own -m ensurepip && "
  add="$own -m pip install"
fi
give_up "run this in a terminal:
  cd $(quoted "$root") && $make$add $(quoted "$hooktypes")$packages"
