# shellcheck shell=sh disable=SC2154
# What a host is asked to do. The line before these sets _cs_search, which names its folder there.
# Replies go to standard error, with a mark that sets them apart from what a login prints.
#
# The test inherits this shell's environment, so a variable is either named _cs_ or in a subshell.

_cs_base=${XDG_CACHE_HOME:-$HOME/.cache}/costsect/$_cs_search
case $_cs_base in /*) ;; *) _cs_base=$PWD/$_cs_base ;; esac

reply() { printf '\ncostsect-%s %s\n' "$1" "$2" >&2; }
pause() { sleep "$1" 2>/dev/null || sleep 1; }

list_receipts() {
  (umask 077 && mkdir -p "$_cs_base/files") && touch "$_cs_base/receipts" &&
    reply receipts "$(tr '\n' ' ' <"$_cs_base/receipts")"
}

add_receipts() { printf '%s\n' "$@" >>"$_cs_base/receipts"; }

# Takes a path and a size, since a connection that drops looks like the end of the input.
receive() {
  mkdir -p "${1%/*}" && cat >"$1.draft" && [ $(($(wc -c <"$1.draft"))) = "$2" ] &&
    mv -f "$1.draft" "$1"
}

receive_file() { receive "$_cs_base/files/$1" "$2" && chmod "$3" "$_cs_base/files/$1"; }

# The number may be another process's by now, so the job's name must be in its arguments.
is_running() (
  [ ! -e "$1/result" ] && [ -s "$1/pid" ] || exit
  pid=$(cat "$1/pid")
  if [ -e /proc/self/cmdline ]; then tr '\0' ' ' <"/proc/$pid/cmdline"; else
    ps -ww -o args= -p "$pid"
  fi | grep -q -F "${1##*/}"
) 2>/dev/null

# Ends and removes the jobs in these folders, except the chosen one.
remove_jobs() (
  for old; do
    if [ ! -d "$old" ] || [ "$old" = "$_cs_job" ]; then continue; fi
    touch "$old/cancel" "$old/now"
    while is_running "$old"; do pause 0.1; done
    # If the script was killed, what watches its step needs a moment to end that.
    [ -e "$old/result" ] || [ ! -e "$old/pid" ] || sleep 1
    rm -rf "$old"
  done
)

choose_job() { _cs_slot=$_cs_base/$1 _cs_job=$_cs_base/$1/jobs/$2; }

# Copies the log to standard output as it grows, for as long as the given command succeeds.
follow() (
  polls=0
  while "$@"; do
    cat <&3 || exit
    case $((polls += 1)) in ? | 1?) pause 0.02 ;; ??) pause 0.1 ;; *) pause 0.5 ;; esac
  done
  cat <&3
) 3<"$_cs_job/log"

# The last bytes of standard output are then the test's own, and the reply says how many.
report() {
  [ -e "$_cs_job/result" ] || return 0
  cd "$_cs_job" && touch stdout && tail -c "$1" stdout >stdout.end && cat stdout.end &&
    reply stdout $(($(wc -c <stdout.end))) && reply result "$(cat result)"
}

is_starting() { [ ! -e "$_cs_job/exited" ] && [ -d "$_cs_job" ] && kill -0 $$ 2>/dev/null; }

# The job writes only to files, so it goes on if the connection drops.
start() {
  remove_jobs "$_cs_slot"/jobs/*
  receive "$_cs_job/script" "$1" && : >>"$_cs_job/log" || return
  follow is_starting &
  sh "$_cs_job/script" "$_cs_base" "$_cs_slot" "$_cs_job" </dev/null >>"$_cs_job/log" 2>&1
  : >"$_cs_job/exited"
  wait $! && report "$2"
}

attach() {
  [ -e "$_cs_job/log" ] || return 0
  follow is_running "$_cs_job" && report "$1"
}

cancel() { mkdir -p "$_cs_job" && cd "$_cs_job" && touch "$@"; }

leave() {
  _cs_job=
  remove_jobs "$_cs_base"/*/jobs/*
  [ "$1" = over ] || return 0
  # Some builds leave folders that cannot be written.
  rm -rf "$_cs_base" 2>/dev/null || { chmod -R u+rwx "$_cs_base" && rm -rf "$_cs_base"; } || return
  rmdir "${_cs_base%/*}" 2>/dev/null || :
}
