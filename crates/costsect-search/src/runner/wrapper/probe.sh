# shellcheck shell=sh disable=SC2154
# Runs one probe on another machine, and writes what came of it to "$job/result".
#
# The lines before these set job, grace, setup, setup_timeout, timeout and keeps_stdout, define
# prepare, and make the test's words the arguments. To end the probe, make the file "$job/cancel",
# and to do so without grace, "$job/now" too. So no process number is trusted from outside.

echo $$ >"$job/pid" || exit 1

if sleep 0.001 2>/dev/null; then tick=0.1 blink=0.01 ticks=10; else tick=1 blink=1 ticks=1; fi
case $(date +%N) in
'' | *[!0-9]*) clock='perl -MTime::HiRes=time -e "printf q(%.6f), time" 2>/dev/null || date +%s' ;;
*) clock='date +%s.%N' ;;
esac

# Each step leads a process group of its own.
if command -v setsid >/dev/null; then setsid=setsid; else setsid= && set -m 2>/dev/null; fi

# What the step's own group does not hold: the groups that its descendants have made, as `timeout`
# does, and the descendants themselves if it could be given no group.
outsiders() {
  ps -A -o pid= -o ppid= -o pgid= | awk -v leader="$leader" '
    function descends(pid) {
      return pid > 1 && pid in parent && (parent[pid] == leader || descends(parent[pid]))
    }
    { parent[$1] = $2; group[$1] = $3 }
    END {
      for (pid in group) if (descends(pid + 0) && group[pid] != leader) {
        if (group[pid] == pid) print "-" pid
        else if (group[pid] == group[leader]) print pid
      }
    }'
}

# Succeeds if anything of the step is still there.
signal() {
  kill -s "$1" -- "-$leader" || kill -s "$1" "$leader"
  is_gone=$?
  for other in $others; do ! kill -s "$1" -- "$other" || is_gone=0; done
  return $is_gone
}

# Ends the step if it is cancelled, if it outlasts the timer, or if this script is killed.
watch() {
  trap '' HUP TERM
  until [ -e "$step.stopped" ]; do
    sleep $tick
    if [ -e "$job/cancel" ] || ! kill -0 $$; then
      echo cancelled >"$step.stopped" || break
    elif [ -n "$timer" ] && ! kill -0 "$timer"; then
      echo timeout >"$step.stopped" || break
    fi
  done
  until [ -s "$step.pid" ]; do sleep $tick && kill -0 $$ || return; done
  leader=$(cat "$step.pid")
  others=$(outsiders)
  signal TERM
  signal CONT
  left=$((grace * ticks / 10))
  while signal 0; do
    if [ $((left -= 1)) -lt 0 ] || [ -e "$job/now" ]; then signal KILL; fi
    [ $left -ge -$ticks ] || return
    sleep $tick
  done
}

# Takes a name, a time-out and a command. Succeeds if the command does.
run_step() {
  name=$1 step=$job/$1 limit=$2 timer=
  shift 2
  [ ! -e "$job/cancel" ] || return
  if [ -n "$limit" ]; then
    case $tick:$limit in 1:*.*) limit=$((${limit%.*} + 1)) ;; esac
    sleep "$limit" >/dev/null 2>&1 &
    timer=$!
  fi
  watch >/dev/null 2>&1 &
  watcher=$!
  # In the foreground, since a shell makes what runs in the background ignore SIGINT.
  # shellcheck disable=SC2016
  $setsid "${BASH:-sh}" -c '
    echo $$ >"$0.pid"
    trap ": >\"\$0.unrunnable\"" EXIT
    [ -z "$BASH" ] || shopt -s execfail
    { '"$clock"'; } >"$0.start"
    exec "$@"' "$step" "$@"
  ending=$?
  ended=$(eval "$clock")
  {
    if [ -e "$step.stopped" ]; then
      wait $watcher
      ending=$(cat "$step.stopped")
    else
      kill -s KILL $watcher
      wait $watcher
      [ ! -e "$step.unrunnable" ] || ending=unrunnable
    fi
    [ -z "$timer" ] || [ "$ending" = timeout ] || { kill $timer && wait $timer; }
    result="$result$name $ending $(cat "$step.start") $ended;"
  } 2>/dev/null
  [ "$ending" = 0 ]
}

# Through a pipe, so that a full disk cannot fail the test, nor `>/dev/stderr` empty the log.
mkfifo "$job/pipe" || exit 1
{
  cat
  : >"$job/flushed"
  cat >/dev/null
} <"$job/pipe" >>"$job/log" 2>/dev/null &
exec </dev/null >"$job/pipe" 2>&1

result="node $(uname -n);" suspended=
# Within a condition, the shell would ignore its `set -e`, and a checkout could fail unnoticed.
prepare
is_prepared=$?
# Slurm may suspend a job in favour of another, while the clock goes on.
trap 'suspended="suspended;"' CONT
if [ $is_prepared != 0 ]; then
  result="${result}unprepared;"
elif [ -z "$setup" ] || run_step setup "$setup_timeout" /bin/sh -c "$setup"; then
  printf %s "$marker"
  if [ -n "$keeps_stdout" ]; then
    run_step test "$timeout" "$@" >>"$job/stdout"
  else
    run_step test "$timeout" "$@"
  fi
fi

# A child that was left in the background keeps the pipe open, and is not waited for.
exec >/dev/null 2>&1
left=$((2 * ticks))
until [ -e "$job/flushed" ] || [ $((left -= 1)) -lt 0 ]; do sleep $blink; done
# On a full disk the output may be cut short, and then this fails too.
echo "$result${suspended}end" >"$job/draft" && mv "$job/draft" "$job/result"
