# shellcheck shell=sh disable=SC2154
# Puts the user's files into a slot's folder on a host. It is given base, slot and job.

# They came through the environment, where the test should not find them.
set -- "$base" "$slot" "$job"
unset base slot job
# shellcheck disable=SC2034
base=$1 work=$2/work files=$1/files job=$3

# Takes the name under which a file was sent, and its path in the slot's folder.
place() {
  # An old commit may have a link on the way, which must not lead the copy elsewhere.
  folder=./$2
  while folder=${folder%/*} && [ "$folder" != . ]; do
    [ ! -L "$work/$folder" ] || { echo "$folder is a symbolic link" && return 1; }
  done
  folder=./$2
  mkdir -p "$work/${folder%/*}"
  rm -f "$work/$2"
  cp -p "$files/$1" "$work/$2"
}

place_if_untracked() {
  [ -n "$(cd "$work" && git --literal-pathspecs ls-files -- "$2")" ] || place "$@"
}
