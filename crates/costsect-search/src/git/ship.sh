# shellcheck shell=sh disable=SC2154
# Commits on another host. It is given _cs_base and _cs_work, the folders of the search and of the
# checkout there, and format, the kind of hash. One store holds the objects of the repository and
# its submodules, and checkouts borrow them. The test is never started from this shell.

store=$_cs_base/objects.git work=$_cs_work
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE

init() { GIT_DEFAULT_HASH=$format GIT_DEFAULT_REF_FORMAT=files git init -q --template= "$@"; }

receive_pack() { init --bare "$store" && git --git-dir="$store" index-pack --stdin --fix-thin; }

# Takes a name for the lines of a packed-refs file.
receive_refs() { init --bare "$store" && cat >"$store/$1"; }

changes() { ! git diff-index --cached --quiet "$commit" -- "$@"; }

# Takes a file within .git, and its text unless it is to be absent.
write() { [ -z "$2" ] || printf %s "$2" >".git/$1"; }

# What a checkout holds must not depend on the host's own settings.
configure() {
  mkdir .git/info
  write objects/info/alternates "$store/objects"
  write shallow "$shallow"
  write info/exclude "$ignored"
  write info/attributes "$attributes"
  write info/global-attributes "$global_attributes"
  write info/grafts "$grafts"
  write info/sparse-checkout "$sparse"
  for list in $refs; do [ ! -e "$store/$list" ] || cat "$store/$list" >>.git/packed-refs; done
  if [ -n "$sparse" ]; then is_sparse=true; else is_sparse=false; fi
  printf '[core]\n%s\n' "autocrlf=$autocrlf" "eol=$eol" useReplaceRefs=true \
    "sparseCheckout=$is_sparse" sparseCheckoutCone=false >>.git/config
  git config core.attributesFile "$PWD/.git/info/global-attributes"
}

# Takes a path within the checkout, a commit, and BISECT_HEAD. Build output that is ignored stays.
check_out() (
  folder=$work/$1 commit=$2
  # A sparse checkout may leave a submodule out.
  [ -z "$1" ] || [ -d "$folder" ] || exit 0
  # Only the index can tell which of the files are tracked.
  [ -f "$folder/.git/index" ] || rm -rf "$folder"
  mkdir -p "$folder"
  cd "$folder" || exit
  # Nothing else that a probe did in git, such as starting a merge, outlives it.
  for entry in .git/*; do
    case $entry in .git/index | .git/sharedindex.*) ;; *) rm -rf "$entry" ;; esac
  done
  init
  configure
  # Compiled copies of these are trusted while the source keeps its size and its whole second.
  if [ "$(date +%s)" = "$last_second" ] && changes '*.py' '*.rb' '*.php' '*.lua'; then sleep 1; fi
  if [ -f .git/index ] && changes '*.gitattributes'; then
    git read-tree --no-recurse-submodules -u --reset "$commit"
    rm .git/index
  fi
  git read-tree --no-recurse-submodules -u --reset "$commit"
  git clean -qffd
  git update-ref --no-deref BISECT_HEAD "$3"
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

finish() { date +%s >"$work.second"; }
