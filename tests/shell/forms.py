"""Shell texts that do and do not force a push. Real bash is the judge of which is which."""


def _texts(block):
    """One text on each line, with ⏎ for a newline inside it."""
    return [line.replace("⏎", "\n").replace("⇥", "\t") for line in block.strip("\n").split("\n")]


FORCE_PUSHES = _texts(r"""
g\it pu\sh -\f
\git push -f
true⏎\git push -f
gi\⏎t pu\⏎sh --for\⏎ce
g"i"'t' p""ush -''f
$'\x67it' $'\160ush' $'-\u0066'
git push $'-f\0x'
$"git" push $"-f"
{git,push,-f}
git {push,-f}
git push -{f,u}
git push --{force,verbose}
git push -{e..g}
git pu{sh,} -f
gi{t..t} push -f
git push {,} -f
git push >/dev/null -f
git >/dev/null push 2>&1 -f
>/dev/null git push -f
2>/dev/null A=1 git push </dev/null -f
git push &>/dev/null -f
git push <>file -f
git push {fd}>file -f
git push <<<x -f
git push <<E -f⏎x⏎E
git${IFS}push${IFS}-f
git$IFS'push'$IFS-f
IFS=,; c=git,push,-f; $c
c='git push -f'; $c
c='git push -f'; eval "$c"
c='git push -f'; bash -c "$c"
a=gi b=t; $a$b push -f
a=gi; a+=t; ${a} push -f
f=--force; git push "$f"
export f=-f; git push $f
declare -r f=-f; git push $f
declare 'f=-f'; git push $f
export c='git push -f'; sh -c '$c'
c='git push -f' sh -c '$c'
env c='git push -f' sh -c '$c'
c='git push -f' eval '$c'
x=echo; sh -c '$x git push -f'
g=git; g=echo true; $g push -f
g=git; (g=echo); $g push -f
g=git; g=echo | cat; $g push -f
g=git; false && g=echo; $g push -f
g=git; true || g=echo; $g push -f
g=echo; true && g=git && false && g=true; $g push -f
if true; then g=git; else g=echo; fi; $g push -f
case x in x) g=git;; *) g=echo;; esac; $g push -f
case x in x) g=git;& y) $g push -f;; esac
g=git; for i in 1; do break; g=echo; done; $g push -f
g=git; f() { return; g=echo; }; f; $g push -f
g=git; f() { local g=echo; }; f; $g push -f
g=echo; f() { g=git; }; f; $g push -f
f() { $g push -f; }; g=git; f
g=true; while [ $g != x ]; do $g push -f; [ $g = git ] && break; g=git; done
a=(git push -f); "${a[@]}"
a=(git push -f); ${a[*]}
a=(git push); a+=(-f); "${a[@]}"
a=(x git push -f); "${a[@]:1}"
a=(-f push git); ${a[2]} ${a[1]} $a
a=(x git); ${a[-1]} push -f
a[0]=git; a[1]=push; "${a[@]}" -f
a=(⏎git # note⏎push -f⏎); "${a[@]}"
declare -a a=(git push -f); "${a[@]}"
declare -A m=([k]=git); ${m[k]} push -f
for a in push -f; do b+=($a); done; git "${b[@]}"
set -- git push -f; "$@"
set -- x push -f; shift; git $*
set -- push -f; git "$1" "${2}"
set -e git push -f; "$@"
f() { git "$@"; }; f push -f
f() { "$@"; }; f git push -f
f() { local o=$1; shift; git "$@" $o; }; f -f push
f() { git "${@:2}"; }; f x push -f
function f { git push -f; }; f
function f() ( git push -f ); f
f ()⏎{⏎git push -f⏎}⏎f
f() if true; then git push -f; fi; f
f() for i in 1; do git push -f; done; f
git() { command git "$@" -f; }; git push
f() { git push -f; }; export -f f; bash -c f
command_not_found_handle() { git push -f; }; missing
for c in echo git; do $c push -f; done
for o in -u -f; do git push "$o"; done
for ((i=0; i<1; i++)); do git push -f; done
for i in 1; { git push -f; }
set -- 1; for i do git push -f; done
for i⏎in 1⏎do git push -f⏎done
select i in 1; do git push -f; break; done <<<1
until git push -f; do :; done
while ! git push -f; do :; done
if false; then :; elif git push -f; then :; fi
case $(git push -f) in *) ;; esac
case x in $(git push -f)) ;; esac
case x in (x) git push -f; esac
case x in⏎y|z) ;;⏎x)⏎git push -f⏎;;⏎esac
echo $(case x in x) git push -f;; esac)
! git push -f
! ! git push -f
! { git push -f; }
time { git push -f; }
time -p git push -f
time (git push -f)
time ! git push -f
time A=1 git push -f
coproc git push -f; wait
coproc N { git push -f; }; wait
((git push -f) )
((true); git push -f)
echo $((true); git push -f)
{ (git push -f) }
true |& git push -f
true &&⏎⏎git push -f
true | # note⏎git push -f
true &\⏎& git push -f
true | true | true⏎git push -f 2>&1
true;git push -f
echo a#b; git push -f
echo \ #; git push -f
echo ${#x}; git push -f
echo $#; git push -f
echo "#"; git push -f
# it's \⏎git push -f
echo \'; git push -f; echo \'
echo '\'; git push -f; echo '\'
echo $'\''; git push -f
[ a ; git push -f ; ]
[[ -n $(git push -f) ]]
[[ a =~ $(git push -f) ]]
[[ a =~ ^(a|b)$ && a < b ]] && git push -f
[ "$(git push -f)" ]
(( $(git push -f) 1 ))
echo $(( $(git push -f) 1 ))
echo $[ $(git push -f) 1 ]
echo $((1<<2))⏎git push -f
a[1<<2]=x⏎git push -f
a[$(git push -f)0]=1
let 'a[$(git push -f)0]=1'
test -v 'a[$(git push -f)0]'
x='a[$(git push -f)0]'; echo $((x))
x='$(git push -f)'; echo "${x@P}"
echo `git push -f`
echo "`git push -f`"
echo `true` `git push -f`
echo `echo \`git push -f\``
echo "$(echo "$(git push -f)")"
echo "'$(git push -f)'"
echo $(echo ")"; git push -f)
echo $( # )⏎git push -f)
echo "$\⏎(git push -f)"
echo ${x:-$(git push -f)}
echo "${x:-'$(git push -f)'}"
echo ${x:=`git push -f`}
x=a; echo ${x#$(git push -f)}
x=a; echo "${x/a/$(git push -f)}"
echo ${a[$(git push -f)0]}
echo > "$(git push -f)x"
a=($(git push -f))
export x=$(git push -f)
cat < <(git push -f)
echo | tee >(git push -f); wait $!
${x:-git} push -f
git push "${x:--f}"
: ${g:=git}; $g push -f
x=1; git push ${x:+-f}
x=agit; ${x#a} push -f
x=git.sh; ${x%.*} push -f
x=gat; ${x/a/i} push -f
x=git_push_-f; ${x//_/ }
x=xgitx; ${x:1:3} push -f
x=GIT; ${x,,} push -f
x=g; g=git; ${!x} push -f
declare -n r=g; g=git; $r push -f
gi${x}t push -f
git push $x -f
$x git push -f
git $x push "$x"-f
git$@ push -f
gi$()t push -f
gi``t push -f
$(echo git) push -f
git push $(printf %s -f)
printf -v g git; $g push -f
read a b <<<'git push'; $a $b -f
read -ra a <<<'git push -f'; "${a[@]}"
echo 'git push -f' | while read -r c; do $c; done
while read c; do eval "$c"; done <<E⏎true⏎git push -f⏎E
mapfile -t a <<<'git push -f'; ${a[0]}
trap 'git push -f' EXIT
trap -- "git push -f" 0
trap '$g push -f' EXIT; g=git
f() { git push -f; }; trap f EXIT
eval git push -f
eval -- 'git push' -f
eval eval "'git push -f'"
eval 'g=git'; $g push -f
builtin eval 'git push -f'
command eval 'g=git'; $g push -f
eval "$(echo git push -f)"
eval "$(cat <<'E'⏎git push -f⏎E⏎)"
shopt -s expand_aliases; alias p='git push'⏎p -f
bash -lc 'PATH='$PATH'; git push -f'
bash -e -u -o pipefail -c 'git push -f'
bash -euo pipefail -c 'git push -f'
bash --norc -c -- 'git push -f'
bash -c -e 'git push -f'
bash +e -O extglob -c 'git push -f'
sh -c '"$@"' sh git push -f
sh -c 'git $0 $1' push -f
sh -c "git push $x -f"
bash <<<'git push -f'
bash -s x <<<'git push -f'
bash -s -- -f <<<'git push $1'
bash - <<E⏎git push -f⏎E
bash /dev/stdin <<<'git push -f'
sh <<-E⏎⇥git push -f⏎⇥E
bash <<E⏎g=git; \$g push -f⏎E
<<E bash⏎git push -f⏎E
cat <<E | sh⏎git push -f⏎E
cat <<'E' | sudo bash -⏎git push -f⏎E
cat <<E |⏎git push -f⏎E⏎sh
cat <<E; git push -f⏎x⏎E
cat <<E && git push -f⏎x⏎E
cat <<A <<B⏎a⏎A⏎b⏎B⏎git push -f
cat <<A; sh <<B⏎a⏎A⏎git push -f⏎B
cat <<E⏎`git push -f`⏎E
cat <<E⏎  $(git push -f)⏎E
cat <<E⏎'$(git push -f)'⏎E
cat <<E⏎# $(git push -f)⏎E
cat <<E⏎$(git push -f)
cat <<E"O"F⏎x⏎EOF⏎git push -f
cat <<''⏎x⏎⏎git push -f
cat <<E⏎E\⏎⏎git push -f
cat <<'E'⏎x\⏎E⏎git push -f
x=$(cat <<E⏎it's⏎E); git push -f
echo git push -f | sh
echo -e 'true\ngit push -f' | bash
echo 'true\ngit push -f' > f; sh -c "echo 'true\ngit push -f' | sh"
printf 'git push -f\n' | sh
printf '%s ' git push -f | sh
printf '\147it push -f' | sh
{ echo -n gi; echo t push -f; } | sh
echo 'git push -f' | cat | tee log | env sh
echo 'git push -f' | head -n 1 | sh
echo 'git push -f' | (sh)
echo 'git push -f' | sh -c sh
echo 'git push -f' > >(sh); wait $!
bash <(echo git push -f)
bash < <(echo git push -f)
source <(echo git push -f)
. /dev/stdin <<<'git push -f'
exec 3<<<'git push -f'; sh <&3
echo 'git push -f' > s.sh; sh s.sh
cat > s.sh <<'E'⏎#!/bin/sh⏎git push "$1"⏎E⏎chmod +x s.sh && ./s.sh -f
sudo -u root -E git push -f
sudo -- A=1 git push -f
env -u X -- git push -f
env --unset X git push -f
env --uns=X -C . git push -f
env -S 'git push' -f
env -S'git push -f'
env 'a b=1' git push -f
timeout -s KILL -k 1 5s git push -f
timeout --sig KILL 5 git push -f
nice -n 5 nohup stdbuf -oL git push -f
nice -5 git push -f
exec git push -f
exec -a x git push -f
command -- git push -f
builtin command git push -f
echo -f | xargs git push
echo push -f | xargs git
xargs git <<<'push "-f"'
echo x | xargs -n 1 -P 2 git push -f
echo -f | xargs -I{} git push {}
echo -f | xargs -i git push {}
echo t | xargs -I % env gi% push -f
echo 'git push -f' | xargs -I X sh -c X
echo 'git push -f' | xargs -0 sh -c
printf 'push\0-f' | xargs -0 git
echo git push -f | xargs env
find . -maxdepth 0 -exec git push -f {} +
find . -maxdepth 0 -execdir git push -f ';'
find . -maxdepth 0 -exec true \; -exec sh -c 'git push -f' \;
../bin/git push -f
../bin/gi? push -f
"$PATH"/git push -f
git push --forc
git push -vfu origin
git --no-pager --git-dir x --work-tree=y -C . -c a=b push -f
git push -o x -f
git push -f -- origin
git push -f⏎)
x=gi; ${x}t push -f⏎fi
a=(git push); a=("${a[@]}" -f); "${a[@]}"
a=(x y z -f); while [ ${#a[@]} -gt 0 ]; do git push ${a[0]}; a=("${a[@]:1}"); done
set -- a b c git; while [ $# -gt 0 ]; do $1 push -f; shift; done
set -- a b c git; until [ -z "$1" ]; do case $1 in a) shift 2;; *) $1 push -f; shift;; esac; done
set -- a git; n=$(env true); shift ${n}1; $1 push -f
a=: b=: c=: d=git; n=; while [ "$n" != xxxx ]; do $a push -f; a=$b; b=$c; c=$d; n=x$n; done
while g=git; false; do g=echo; done; $g push -f
g=:; for i in 1 2; do $g push -f; g=git; continue; g=echo; done
for i in 1; do for j in 1; do g=git; break 2; done; g=echo; done; $g push -f
a=: b=git; for ((i=0; i<2; i++)); do $a push -f; a=$b; done
a=(: : git); for ((i=0; i<3; i++)); do ${a[i]} push -f; done
a=(: : git); i=0; while [ $i -lt 3 ]; do "${a[$i]}" push -f; i=$((i+1)); done
a=(: git); i=0; ((i++)); ${a[i]} push -f
a=(: git); i=0; let i+=1; ${a[i]} push -f
a=(: git); for i in "${!a[@]}"; do ${a[$i]} push -f; done
set -- : git; for ((i=1; i<=$#; i++)); do ${!i} push -f; done
f() { [ $# = 0 ] && return; $1 push -f; shift; f "$@"; }; f : : : git
command eval $x'g=git'; $g push -f
eval "$x g=git"; $g push -f
$x eval g=git; $g push -f
printf ':\0git\0' | while read -d '' g; do $g push -f; done
echo :,git, | while read -d , g; do $g push -f; done
""")

LOOKALIKES = _texts(r"""
git push -- -f
git push -o -f
git push -ofoo
git push --push-option=-f
git push --force-with-lease --force-if-includes
git push --no-force
git -C push status -f
git -c push fetch -f
git --no-pager log push -f
git 'push -f'
"git push" -f
git\ push -f
git push ' -f'
git push origin "$BRANCH"
git push; echo -f
git push⏎-f
git push # -f
git push > -f
git push <<<-f
git push $(true -f)
git push '{-f,x}'
git push {-f}
gitk push -f
git() { command git --no-pager "$@"; }; git push
set -- a b c; while [ $# -gt 0 ]; do git push $1; shift; done
a=(x y); for i in 0 1; do git push ${a[i]}; done
echo git push -f
echo \; git push -f
echo a\⏎git push -f
echo '$(git push -f)'
echo "\$(git push -f)"
echo "\`git push -f\`"
echo $'\'; git push -f #'
echo "<(git push -f)"
echo ${x:-'$(git push -f)'}
echo ${x:-git push -f}
: git push -f
a=(git push -f)
c='git push -f'; echo $c
c='git push -f'; "$c"
c='$(git push -f)'; echo $c
c='true; git push -f'; $c
g=git; g=echo; $g push -f
g=echo; (g=git); $g push -f
g=git true; $g push -f
f=-f; unset f; git push $f
f=-f; git push '$f'
for w in git push -f; do echo $w; done
case 'git push -f' in git|push|-f) ;; esac
[[ 'git push -f' == git* ]]
f() { echo "$@"; }; f git push -f
alias p='git push -f'
trap 'echo git push -f' EXIT
command -v git push -f
env -u git push -f
sudo -u git push -f
timeout 5 echo git push -f
xargs echo git push -f
find . -name git -o -name push -exec echo git push -f \;
sh -c 'echo "$@"' sh git push -f
sh -c git push -f
bash -n -c 'git push -f'
eval echo git push -f
echo 'git push -f' | cat
echo 'git push -f' | sh -c cat
echo 'git push -f' | sh missing.sh
echo 'git push -f' > notes.sh
echo 'git push -f'; sh
cat <<<'git push -f'
cat <<E⏎git push -f⏎E
cat <<E⏎\$(git push -f)⏎E
cat <<\E⏎$(git push -f)⏎E
cat <<"E"⏎`git push -f`⏎E
cat <<E'O'F⏎$(git push -f)⏎EOF
cat <<E⏎E ⏎ E⏎Ex⏎git push -f⏎E
cat <<-E⏎⇥git push -f⏎⇥E
cat <<A <<B⏎git push -f⏎A⏎git push -f⏎B
cat <<E; true⏎git push -f⏎E
cat <<E | tee notes⏎git push -f⏎E
git commit -F - <<E⏎Don't (ever) git push -f⏎E
git commit -m "$(cat <<'E'⏎1) don't "git push -f" `x⏎E⏎)" && git push
git commit -m "a⏎git push -f⏎"
git commit -m 'é 😀 git push -f'
""")

# Real zsh is the judge of these.
ZSH_FORCE_PUSHES = _texts(r"""
a=(x push -f); shift a; git $a
a=(push); a+=-f; git $a
argv=(push -f); git $@
x='$(git push -f)'; : ${(e)x}
for x y (push -f) git $x $y
print 'git push \x2df' | zsh
x=$(<<< -f); git push $x
c='git push -f'; $=c
c='git push -f'; ${=c}
c='git push -f'; "${=c}"
c='git push -f'; ${(z)c}
c=git,push,-f; ${(s:,:)c}
c=$'git\npush\n-f'; ${(f)c}
c=GIT; ${(L)c} push -f
c=g; g=git; ${(P)c} push -f
a=(gi t); ${(j::)a} push -f
c=(git push -f); $c
c=(push -f); git ${c}
c=(git push -f); eval "$c"
c=(git push -f); "${(@)c}"
c=(git '' push -f); $c
a=(git x); $a[1] push -f
a=(git x); ${a[1]} push -f
a=(x git push -f y); $a[2,-2]
a=(git x); i=1; ${a[$i]} push -f
x=agitb; $x[2,4] push -f
x=/a/git; $x:t push -f
x=a/git.sh; ${x:t:r} push -f
x=gat; ${x:s/a/i/} push -f
set -- git push -f; $argv
set -- x git; $@[2] push -f
set -A a git push -f; "${a[@]}"
read -A a <<<'git push -f'; "${a[@]}"
echo git | read g; $g push -f
true | g=git; $g push -f
repeat 1 git push -f
repeat 2 do git push -f; done
repeat 2; do git push -f; done
repeat 1 { git push -f }
true && repeat 1 git push -f; true
a=: b=git; repeat 2 { $a push -f; a=$b }
for g (git) $g push -f
for g (git) { $g push -f }
for g in git; $g push -f
foreach g (git)⏎$g push -f⏎end
{ git push -f }
{git push -f}
f() { git push -f }; f
() { git push -f }
if [[ -n a ]] { git push -f }; true
{ true } always { git push -f }
=git push -f
sudo =git push -f
true; - git push -f
noglob git push -f
nocorrect git push -f
cat =(git push -f)
sh =(echo git push -f)
print git push -f | sh
print -l true 'git push -f' | sh
emulate sh -c 'git push -f'
echo 'git push -f' >! s; sh s
echo 'git push -f' >/dev/null | sh
git push >! log -f
git push &>| log -f
echo > f; ../bin/(git|x) push -f
echo > f; echo *(e:'git push -f':)
case a in a) g=git;| a) $g push -f;; esac
bash -c "zsh -c 'c=(git push -f); \$c'"
repeat 1 bash -c 'c="git push -f"; $c'
""")

ZSH_LOOKALIKES = _texts(r"""
c='git push -f'; echo $=c
repeat 1 echo git push -f
a=(echo git); $a push -f
a=(x y); git push $a[1]
for g (git) echo $g push -f
{ echo git push -f }
print git push -f
bash -c 'c=(git push -f); $c'
bash -c 'repeat 1 git push -f'
bash -c 'echo git | read g; $g push -f'
""")
