# shellcheck shell=sh disable=SC2154
# Runs one probe on another machine, and writes what came of it to the file `result` in its folder.
#
# Every name here starts with _cs_, since assigning to a variable or a function that the user has
# exported would change it for the test. The lines before these set job (the folder), grace, marker,
# setup, setup_timeout, timeout, keeps_stdout and report (a file that the test writes), define
# prepare, and make the test's words the arguments.
#
# To end the probe, make the file `cancel` in the folder, and to skip the grace period, `now` too.
# So no process number is trusted from outside.

echo $$ >"$_cs_job/pid" || exit 1

if sleep 0.001 2>/dev/null; then
  _cs_tick=0.1 _cs_short_tick=0.01 _cs_ticks_per_second=10
else
  _cs_tick=1 _cs_short_tick=1 _cs_ticks_per_second=1
fi
case $(date +%N) in
'' | *[!0-9]*) _cs_clock='perl -MTime::HiRes=time -e "printf q(%.6f), time" 2>/dev/null || date +%s' ;;
*) _cs_clock='date +%s.%N' ;;
esac

# Each step leads a process group of its own. Job control is the last resort, since with it bash
# exits when a child dies of SIGINT.
if command -v setsid >/dev/null; then
  _cs_in_group() { setsid "$@"; }
elif command -v perl >/dev/null; then
  _cs_in_group() { perl -e 'setpgrp; exec @ARGV' -- "$@"; }
else
  set -m 2>/dev/null
  _cs_in_group() { "$@"; }
fi

# Lists each process's number, state, parent and group. Small containers have no ps.
_cs_processes() {
  ps -A -o pid= -o stat= -o ppid= -o pgid= || ps -A -o pid= -o s= -o ppid= -o pgid= ||
    cat /proc/[0-9]*/stat | sed 's/ (.*) / /'
}

# Lists what the step's own group does not hold, as targets for kill: the groups that its
# descendants have made, as `timeout` does, and the descendants themselves if it has no group.
_cs_outsiders() {
  _cs_processes | awk -v leader="$_cs_leader" '
    function descends(pid) {
      return pid > 1 && pid in parent && (parent[pid] == leader || descends(parent[pid]))
    }
    { parent[$1] = $3; group[$1] = $4 }
    END {
      for (pid in group) if (descends(pid + 0) && group[pid] != leader) {
        if (group[pid] == pid) print "-" pid
        else if (group[pid] == group[leader]) print pid
      }
    }'
}

# Succeeds if any target exists. BusyBox's kill refuses `--`, and this form needs none.
_cs_signal() {
  kill "-$1" "-$_cs_leader" || kill "-$1" "$_cs_leader"
  _cs_status=$?
  for _cs_other in $_cs_others; do ! kill "-$1" "$_cs_other" || _cs_status=0; done
  return $_cs_status
}

# A zombie still takes signals, and in a container there may be nobody to reap it.
_cs_only_zombies() {
  # shellcheck disable=SC2086,SC2116
  _cs_processes | awk -v targets=" $(echo $_cs_leader "-$_cs_leader" $_cs_others) " '
    $2 !~ /^Z/ && (index(targets, " " $1 " ") || index(targets, " -" $4 " ")) { alive = 1 }
    END { exit alive || NR == 0 }'
}

# Ends the step if it is cancelled, if it outlasts the timer, or if this script is killed.
_cs_watch() {
  trap '' HUP TERM
  until [ -e "$_cs_step.stopped" ]; do
    sleep $_cs_tick
    if [ -e "$_cs_job/cancel" ] || ! kill -0 $$; then
      echo cancelled >"$_cs_step.stopped" || break
    elif [ -n "$_cs_timer" ] && ! kill -0 "$_cs_timer"; then
      echo timeout >"$_cs_step.stopped" || break
    fi
  done
  until [ -s "$_cs_step.pid" ]; do sleep $_cs_tick && kill -0 $$ || return; done
  _cs_leader=$(cat "$_cs_step.pid")
  _cs_others=$(_cs_outsiders)
  _cs_signal TERM
  _cs_signal CONT
  _cs_left=$((_cs_grace * _cs_ticks_per_second / 10))
  while _cs_signal 0; do
    # A process whose first thread has exited looks like a zombie too.
    if _cs_only_zombies; then _cs_signal KILL && return; fi
    if [ $((_cs_left -= 1)) -lt 0 ] || [ -e "$_cs_job/now" ]; then _cs_signal KILL; fi
    [ $_cs_left -ge -$_cs_ticks_per_second ] || return
    sleep $_cs_tick
  done
}

# Takes a name, a time-out and a command. Succeeds if the command does.
_cs_run_step() {
  _cs_name=$1 _cs_step=$_cs_job/$1 _cs_limit=$2 _cs_timer=
  shift 2
  [ ! -e "$_cs_job/cancel" ] || return
  if [ -n "$_cs_limit" ]; then
    case $_cs_tick:$_cs_limit in 1:*.*) _cs_limit=$((${_cs_limit%.*} + 1)) ;; esac
    sleep "$_cs_limit" >/dev/null 2>&1 &
    _cs_timer=$!
  fi
  _cs_watch >/dev/null 2>&1 &
  _cs_watcher=$!
  # In the foreground, since a shell makes what runs in the background ignore SIGINT. This shell's
  # remarks, such as "Terminated", are kept out of the output. ksh93 runs no trap if exec fails.
  # shellcheck disable=SC2016
  _cs_in_group "${BASH:-sh}" -c '
    exec 2>&3 3>&-
    echo $$ >"$0.pid"
    trap ": >\"\$0.unrunnable\"" EXIT
    [ -z "$BASH" ] || shopt -s execfail
    case $1 in */*) [ -f "$1" ] && [ -x "$1" ] ;; *) command -v "$1" >/dev/null ;; esac ||
      { printf "%s: no such executable file\n" "$1" >&2; exit 127; }
    { '"$_cs_clock"'; } >"$0.start"
    exec "$@"' "$_cs_step" "$@" 3>&2 2>/dev/null
  _cs_ending=$?
  _cs_ended=$(eval "$_cs_clock")
  {
    if [ -e "$_cs_step.stopped" ]; then
      wait $_cs_watcher
      _cs_ending=$(cat "$_cs_step.stopped")
    else
      kill -KILL $_cs_watcher
      wait $_cs_watcher
      [ ! -e "$_cs_step.unrunnable" ] || _cs_ending=unrunnable
    fi
    [ -z "$_cs_timer" ] || [ "$_cs_ending" = timeout ] || { kill $_cs_timer && wait $_cs_timer; }
    _cs_result="$_cs_result$_cs_name $_cs_ending $(cat "$_cs_step.start") $_cs_ended;"
  } 2>/dev/null
  [ "$_cs_ending" = 0 ]
}

_cs_run_test() {
  printf %s "$_cs_marker"
  if [ -n "$_cs_keeps_stdout" ]; then
    _cs_run_step test "$_cs_timeout" "$@" >>"$_cs_job/stdout"
  elif [ -n "$_cs_report" ]; then
    # An old report must not pass for that of a test which writes none.
    rm -f -- "$_cs_report" || exit
    _cs_run_step test "$_cs_timeout" "$@"
    [ ! -e "$_cs_report" ] || cat -- "$_cs_report" >"$_cs_job/stdout" || exit
  else
    _cs_run_step test "$_cs_timeout" "$@"
  fi
}

# Through a pipe, so that a full disk cannot fail the test, nor `>/dev/stderr` empty the log.
mkfifo "$_cs_job/pipe" || exit 1
{
  cat
  : >"$_cs_job/flushed"
  cat >/dev/null
} <"$_cs_job/pipe" >>"$_cs_job/log" 2>/dev/null &
exec </dev/null >"$_cs_job/pipe" 2>&1

_cs_result="node $(uname -n);" _cs_suspended=
# Within a condition, the shell would ignore its `set -e`, and a checkout could fail unnoticed.
_cs_prepare
_cs_status=$?
# Slurm may suspend a job in favour of another, while the clock goes on.
trap '_cs_suspended="suspended;"' CONT
if [ $_cs_status != 0 ]; then
  _cs_result="${_cs_result}unprepared;"
elif [ -z "$_cs_setup" ] || _cs_run_step setup "$_cs_setup_timeout" /bin/sh -c "$_cs_setup"; then
  _cs_run_test "$@"
fi

# A child that was left in the background keeps the pipe open, and is not waited for.
exec >/dev/null 2>&1
_cs_left=$((2 * _cs_ticks_per_second))
until [ -e "$_cs_job/flushed" ] || [ $((_cs_left -= 1)) -lt 0 ]; do sleep $_cs_short_tick; done
# On a full disk the output may be cut short, and then this fails too.
echo "$_cs_result${_cs_suspended}end" >"$_cs_job/draft" && mv "$_cs_job/draft" "$_cs_job/result"
