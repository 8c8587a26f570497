# shellcheck shell=sh disable=SC2154
# What a host is asked to do. The line before these sets search, which names its folder there.
# Replies go to standard error, with a mark that sets them apart from what a login prints.

base=${XDG_CACHE_HOME:-$HOME/.cache}/costsect/$search
case $base in /*) ;; *) base=$PWD/$base ;; esac
export base

reply() { printf '\ncostsect-%s %s\n' "$1" "$2" >&2; }
nap() { sleep "$1" 2>/dev/null || sleep 1; }

greet() {
  (umask 077 && mkdir -p "$base/files") && touch "$base/receipts" &&
    reply receipts "$(tr '\n' ' ' <"$base/receipts")"
}

# Takes a path and a size, since a connection that drops looks like the end of the input.
receive() {
  mkdir -p "${1%/*}" && cat >"$1.draft" && [ $(($(wc -c <"$1.draft"))) = "$2" ] &&
    mv -f "$1.draft" "$1"
}

receive_file() { receive "$base/files/$1" "$2" && chmod "$3" "$base/files/$1"; }

sign() { printf '%s\n' "$@" >>"$base/receipts"; }

# The number may be another process's by now, so the job's name must be in its arguments.
is_running() {
  [ ! -e "$1/result" ] && [ -s "$1/pid" ] || return
  pid=$(cat "$1/pid")
  if [ -e /proc/self/cmdline ]; then tr '\0' ' ' <"/proc/$pid/cmdline"; else
    ps -ww -o args= -p "$pid"
  fi | grep -q -F "${1##*/}"
} 2>/dev/null

# Ends and removes the jobs in these folders.
sweep() {
  for old; do
    if [ ! -d "$old" ] || [ "$old" = "$job" ]; then continue; fi
    touch "$old/cancel" "$old/now"
    while is_running "$old"; do nap 0.1; done
    # If the script was killed, what watches its step needs a moment to end that.
    [ -e "$old/result" ] || [ ! -e "$old/pid" ] || sleep 1
    rm -rf "$old"
  done
}

choose_job() {
  slot=$base/$1 job=$base/$1/jobs/$2
  export slot job
}

# Copies the log to standard output as it grows, until the job is over.
follow() {
  polls=0
  while "$@"; do
    cat <&3 || return
    case $((polls += 1)) in ? | 1?) nap 0.02 ;; ??) nap 0.1 ;; *) nap 0.5 ;; esac
  done
  cat <&3
} 3<"$job/log"

# The last bytes of standard output are then the test's own, and the reply says how many.
report() {
  [ -e "$job/result" ] || return 0
  touch "$job/stdout" && tail -c "$1" "$job/stdout" >"$job/tail" && cat "$job/tail" &&
    reply stdout $(($(wc -c <"$job/tail"))) && reply result "$(cat "$job/result")"
}

is_starting() { [ ! -e "$job/exited" ] && [ -d "$job" ] && kill -0 $$ 2>/dev/null; }

# The job writes only to files, so it goes on if the connection drops.
start() {
  sweep "$slot"/jobs/*
  receive "$job/script" "$1" && : >>"$job/log" || return
  follow is_starting &
  sh "$job/script" </dev/null >>"$job/log" 2>&1
  : >"$job/exited"
  wait $! && report "$2"
}

attach() {
  [ -e "$job/log" ] || return 0
  follow is_running "$job" && report "$1"
}

cancel() { mkdir -p "$job" && cd "$job" && touch "$@"; }

leave() {
  job=
  sweep "$base"/*/jobs/*
  [ "$1" = over ] || return 0
  # Some builds leave folders that cannot be written.
  rm -rf "$base" 2>/dev/null || { chmod -R u+rwx "$base" && rm -rf "$base"; } || return
  rmdir "${base%/*}" 2>/dev/null || :
}
