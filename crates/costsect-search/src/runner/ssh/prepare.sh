# shellcheck shell=sh
# Puts the user's files into a slot's folder on a host. Its arguments are the folders of the search,
# the slot and the job. The functions run in a subshell, so the test does not see their variables.

# shellcheck disable=SC2034
_cs_base=$1 _cs_work=$2/work _cs_files=$1/files _cs_job=$3

# Takes the name under which a file was sent, and its path in the slot's folder.
_cs_place() {
  # An old commit may have a link on the way, which must not lead the copy elsewhere.
  folder=./$2
  while folder=${folder%/*} && [ "$folder" != . ]; do
    [ ! -L "$_cs_work/$folder" ] || { echo "$folder is a symbolic link" && return 1; }
  done
  folder=./$2
  mkdir -p "$_cs_work/${folder%/*}"
  rm -f "$_cs_work/$2"
  cp -p "$_cs_files/$1" "$_cs_work/$2"
}

_cs_place_if_untracked() {
  [ -n "$(cd "$_cs_work" && git --literal-pathspecs ls-files -- "$2")" ] || _cs_place "$@"
}

_cs_check_plain_path() {
  case $_cs_work in *[!A-Za-z0-9/._+@-]*)
    echo "$_cs_work would need quoting in the test's line: set XDG_CACHE_HOME on this host"
    return 1
    ;;
  esac
}
