#!/bin/sh
# Stands in for sbatch, squeue and scancel, whichever it is called as.
#
# A job's row is the file $SANDBOX/queue/NAME. It is pending for as long as $SANDBOX/pending holds a
# reason, and then runs here. Where there is $SANDBOX/running or $SANDBOX/ended, it holds the state
# and the time of pre-emption that are shown then.
queue=$SANDBOX/queue
mkdir -p "$queue"
for argument; do
  case $argument in --job-name=* | --name=*) names=${argument#*=} ;; esac
done

show() { echo "$1|$2|N/A|$names|" >"$queue/.$names" && mv "$queue/.$names" "$queue/$names"; }
shown() { cat "$SANDBOX/$1" 2>/dev/null || echo "$2"; }

case ${0##*/} in
sbatch)
  cat >"$queue/$names.sh"
  show 'PENDING|N/A' "$(shown pending None)"
  {
    while [ -e "$SANDBOX/pending" ] && [ ! -e "$queue/$names.cancelled" ]; do sleep 0.05; done
    if [ -e "$queue/$names.cancelled" ]; then show 'CANCELLED|N/A' None && exit; fi
    show "$(shown running 'RUNNING|N/A')" None
    bash "$queue/$names.sh"
    show "$(shown ended 'COMPLETED|N/A')" None
  } </dev/null >/dev/null 2>&1 &
  ;;
squeue)
  echo "$*" >>"$SANDBOX/questions"
  IFS=,
  for name in $names; do cat "$queue/$name" 2>/dev/null || :; done
  ;;
scancel) : >"$queue/$names.cancelled" ;;
esac
