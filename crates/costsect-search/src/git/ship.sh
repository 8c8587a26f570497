# shellcheck shell=sh disable=SC2154
# Commits on another host. It is given base, the search's folder there, and format, the kind of
# hash. One store holds the objects of the repository and its submodules, and checkouts borrow them.

store=$base/objects.git
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE

init() { GIT_DEFAULT_HASH=$format GIT_DEFAULT_REF_FORMAT=files git init -q --template= "$@"; }

receive_pack() { init --bare "$store" && git --git-dir="$store" index-pack --stdin --fix-thin; }

receive_tags() { init --bare "$store" && cat >"$store/tags"; }

changes() { ! git diff-index --cached --quiet "$commit" -- "$@"; }

# Takes a path within "$work", a commit, and the commits whose parents the store lacks.
# Build output that is ignored stays.
check_out() (
  folder=$work/$1 commit=$2
  shift 2
  # Only the index can tell which of the files are tracked.
  [ -f "$folder/.git/index" ] || rm -rf "$folder"
  mkdir -p "$folder"
  cd "$folder" || exit
  # Nothing else that a probe did in git, such as starting a merge, outlives it.
  for entry in .git/*; do [ "$entry" = .git/index ] || rm -rf "$entry"; done
  init
  echo "$store/objects" >.git/objects/info/alternates
  [ $# = 0 ] || printf '%s\n' "$@" >.git/shallow
  # Compiled copies of these are trusted while the source keeps its size and its whole second.
  if [ "$(date +%s)" = "$last_second" ] && changes '*.py' '*.rb' '*.php' '*.lua'; then sleep 1; fi
  if [ -f .git/index ] && changes '*.gitattributes'; then
    git read-tree --no-recurse-submodules -u --reset "$commit"
    rm .git/index
  fi
  git read-tree --no-recurse-submodules -u --reset "$commit"
  mkdir .git/info
  printf '%s\n' "$ignored" >.git/info/exclude
  git clean -qffd
  git update-ref --no-deref BISECT_HEAD "$commit"
  git update-ref --no-deref HEAD "$commit"
)

# Takes the paths of the submodules to come. Git would leave the files of the others behind.
begin() {
  last_second=$(cat "$work.second" 2>/dev/null || :)
  touch "$work.submodules"
  while IFS= read -r old; do
    for new; do [ "$new" != "$old" ] || continue 2; done
    [ -z "$old" ] || rm -rf "${work:?}/$old"
  done <"$work.submodules"
  printf '%s\n' "$@" >"$work.submodules"
}

finish() {
  [ ! -e "$store/tags" ] || cp "$store/tags" "$work/.git/packed-refs"
  date +%s >"$work.second"
}
