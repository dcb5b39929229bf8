#!/bin/sh
# Finds hooktypes for one hooks module, and sets it up or says how to where it is missing.
# Written by `hooktypes install`; do not edit. It is started as: sh THIS run MODULE FLAGS...
# Every event comes through here, so it starts no other program while the environment exists.

@SETTINGS@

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

# Looks in the checkout $1: first where `install` last ran from, then in the usual folders.
found_for() {
  note=$1${state#"$root"}/$name.path
  [ -f "$note" ] && read -r noted <"$note" && found_in "$noted" && return
  found_in "$1/$venv" || found_in "$1/.venv"
}

# In a git worktree, .git is a file that leads to the main checkout.
found_in_main_checkout() {
  top=$root
  until [ -e "$top/.git" ]; do
    case $top in */*) top=${top%/*} ;; *) return 1 ;; esac
  done
  [ -f "$top/.git" ] && read -r _ git_dir <"$top/.git" || return
  case $git_dir in /* | ?:*) ;; *) git_dir=$top/$git_dir ;; esac
  main=${git_dir%/.git/worktrees/*}${root#"$top"}
  found_in "$main${script_env#"$root"}" || found_for "$main"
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

# Has uv make the environment $1 from the dependencies in the file $2. The rest go to `uv sync`.
# hooktypes is on no package index, so a package of that name there is never installed.
set_up() (
  env=$1 file=$2
  shift 2
  cd "$root" || exit
  export VIRTUAL_ENV="$env" UV_PROJECT_ENVIRONMENT="$env"
  if [ "$kind" = script ]; then listed=$(sed -n '/^# \/\/\/ script/,/^# \/\/\/[[:space:]]*$/s/^#//p' "$file"); else listed=$(cat "$file"); fi
  listed=$(printf '%s\n' "$listed" | grep -v '^ *#')
  if printf '%s\n' "$listed" | grep -Eiq "[\"']hooktypes(\[[^]]*\])? *@|^ *\"?hooktypes\"? *= *[[{]|sources\.hooktypes"; then
    "$uv" sync --quiet --inexact "$@" || exit
    found_in "$env" && exit
    set --
  elif printf '%s\n' "$listed" | grep -Eiq "[\"']hooktypes[][\"'<>=!~; ]"; then
    [ -x "$env/bin/python" ] || "$uv" venv --quiet --allow-existing --python "$pythons" "$env" || exit
    set -- --requirements "$file"
  else
    "$uv" sync --quiet --inexact --no-binary-package hooktypes --no-build-package hooktypes "$@" || exit
    set --
  fi
  [ -n "$hooktypes" ] && "$uv" pip install --quiet --python "$env" "$hooktypes" "$@"
) </dev/null >&2

# The environment of a script block is made again whenever the module or this file has changed.
found_for_script() {
  stamp=$state/$name.ready
  [ "$stamp" -nt "$module" ] && [ "$stamp" -nt "$0" ] && found_in "$script_env" && return
  has_uv && mkdir -p "$state" && set_up "$script_env" "$module" --active --script "$module" && : >"$stamp"
  found_in "$script_env"
}

# The environment of a uv project is made if it is missing. Keeping it up to date is the user's job.
found_for_uv_project() {
  busy=$state/$name.busy
  [ ! -e "$busy" ] && found_in "$root/$venv" && return
  has_uv && mkdir -p "$state" && : >"$busy" || return
  folder=$root/${venv%.venv}
  if [ -f "$folder/uv.lock" ]; then set -- --frozen; fi
  set_up "$root/$venv" "${folder}pyproject.toml" --project "$folder" "$@" && rm -f "$busy"
  found_in "$root/$venv"
}

quoted() {
  printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"
}

# Prints $1, and then the command that installs hooktypes and what the module imports.
advise() {
  if [ -z "$hooktypes" ]; then
    printf '%s\n' "$1" "  $(quoted "$root/$venv") needs hooktypes. It is on no package index, so ask where your team keeps it."
    return
  fi
  if [ "$OS" = Windows_NT ]; then any=py own=Scripts/python; else any=python3 own=bin/python; fi
  own=$(quoted "$venv/$own")
  if has_uv; then
    make="$(quoted "$uv") venv --python $(quoted "$pythons") $(quoted "$venv") && "
    add="$(quoted "$uv") pip install --python $(quoted "$venv")"
  else
    make="$any -m venv $(quoted "$venv") && "
    add="$own -m pip install"
  fi
  [ -f "$root/$venv/pyvenv.cfg" ] && make=
  [ -n "$make" ] || has_uv || make="$own -m ensurepip && "
  printf '%s\n' "$1" "  cd $(quoted "$root") && $make$add $(quoted "$hooktypes")$packages"
}

if { [ "$kind" = script ] && found_for_script; } || { [ "$kind" = uv-project ] && found_for_uv_project; } ||
  found_for "$root" || found_in_main_checkout || found_on_path; then
  ${python:+"$python"} "$program" "$@" && exit
  advise "hooktypes: ${module##*/} gave no answer. If a package is missing, run this in a terminal:" >&2
else
  advise "hooktypes: ${module##*/} cannot run, because hooktypes is not installed here. Run this in a terminal:" >&2
fi
exit 1
