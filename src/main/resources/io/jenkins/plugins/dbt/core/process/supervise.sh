#!/bin/sh
# Runs one dbt process and watches over it. It runs where dbt does, which may be a container whose processes the
# agent cannot see, so it takes orders and reports through files in the current folder:
#
#   command.sh  in   sets the arguments: ticks of grace, ticks of lease, dbt's folder, and the command
#   lease       in   changes for as long as the controller is there
#   stop, kill  in   ask for SIGINT followed by a kill after the grace, or for a kill at once
#   console     out  what dbt prints
#   samples     out  a line for each look: resident KiB of all processes, and the high-water mark of the largest
#   oom         out  the kernel killed for lack of memory
#   abandoned   both the controller or the agent is gone
#   ended       out  no process is left
#
# A tick is a quarter of a second. The watcher looks at each of the first ticks and while dbt is being stopped, and
# otherwise at every fourth, since four looks a second take 1% of a core. A look starts no program but sleep. Variables
# outside the watcher have a prefix, because assigning to one that the build exported would change what dbt sees.

# Adds the memory of process $1 to the sums and sets $children. Fails if the process is gone.
inspect() {
    children=
    kill -0 "$1" || return 1
    # A /proc of another PID namespace describes other processes under the same numbers.
    [ "$dbt_jenkins_self" = $$ ] || return 0
    while read -r key value _; do
        case $key in
            State:) [ "$value" != Z ] || return 1 ;;
            VmHWM:) [ "$value" -le "$highest" ] || highest=$value ;;
            VmRSS:) resident=$((resident + value)) && break ;;
        esac
    done <"/proc/$1/status"
    if [ -r "/proc/$1/task/$1/children" ]; then
        for file in "/proc/$1/task/"*/children; do
            value=
            read -r value <"$file"
            children="$children $value"
        done
    else
        children=$(pgrep -P "$1")
    fi
    return 0
}

# Brings $tree up to date. It starts from all that it knew, so a process is still found after its parent has died.
# shellcheck disable=SC2086 # lists of process ids
survey() {
    set -- $tree
    tree='' resident=0 highest=0
    while [ $# -gt 0 ]; do
        case "$tree " in
            *" $1 "*) ;;
            *) inspect "$1" && tree="$tree $1" && set -- "$@" $children ;;
        esac
        shift
    done
}

# shellcheck disable=SC2086 # a list of process ids
signal() {
    kill -s "$1" $tree
}

# Whether the agent that started this script has died, and the script has been given another parent.
orphaned() {
    [ "$dbt_jenkins_self" = $$ ] && read -r _ _ _ value _ <"/proc/$$/stat" && [ "$value" != "$PPID" ]
}

watch() {
    grace=$1 lease=$2 root='' tree='' renewal='' silence=0 stopping=0 looks=0 ticks=1
    trap : USR1
    while :; do
        [ -n "$root" ] || { read -r root <pid && tree=$root; }
        survey
        echo "$resident $highest" >>samples

        value=
        read -r value <lease
        [ "$value" = "$renewal" ] || renewal=$value silence=0
        silence=$((silence + ticks))
        if [ "$silence" -gt "$lease" ] || orphaned; then
            true >abandoned
            true >stop
        fi

        if [ -n "$tree" ] && { [ -e stop ] || [ ! -e lease ]; }; then
            stopping=$((stopping + 1))
            [ "$stopping" -gt 1 ] || signal INT
        fi
        if [ -e kill ] || [ "$stopping" -gt "$grace" ]; then
            # Stopped first, so that none can start a child between the survey and the kill.
            signal STOP
            survey
            signal KILL
        elif [ -e exited ] && [ "$stopping" -eq 0 ]; then
            break
        fi
        if [ -z "$tree" ] && { [ -n "$root" ] || [ -e exited ] || [ "$silence" -gt "$lease" ]; }; then
            break
        fi
        looks=$((looks + 1))
        if [ "$looks" -le 8 ] || [ "$stopping" -gt 0 ] || [ -e kill ]; then
            ticks=1
            sleep 0.25 &
        else
            ticks=4
            sleep 1 &
        fi
        # USR1 cuts the wait short. A sleep that was left would hold up the end of the build, until init reaps it.
        wait $! || { kill -s KILL $! && wait $!; }
    done
    # Nobody will come for these, and they may hold secrets.
    [ ! -e abandoned ] || rm -f console dbt.log
}

# Runs a command with SIGINT at its default. A shell cannot undo it when the signal was inherited as ignored, as it is
# under an agent that was started with &.
interruptible() {
    if env --default-signal=INT true 2>/dev/null; then
        env --default-signal=INT "$@"
    elif command -v python3 >/dev/null; then
        python3 -ISc 'import os, signal, sys
for number in signal.SIGINT, signal.SIGPIPE:
    signal.signal(number, signal.SIG_DFL)
os.execvp(sys.argv[1], sys.argv[1:])' "$@"
    else
        "$@"
    fi
}

# How many processes of this control group the kernel has killed for lack of memory, in either version of cgroups.
oom_kills() {
    while IFS=: read -r hierarchy controllers path; do
        [ "$hierarchy" != 0 ] || grep '^oom_kill ' "/sys/fs/cgroup$path/memory.events"
        [ "$controllers" != memory ] || grep '^oom_kill ' "/sys/fs/cgroup/memory$path/memory.oom_control"
    done </proc/self/cgroup
} 2>/dev/null

exec </dev/null >console 2>&1
# shellcheck source=/dev/null
. ./command.sh
rm -f command.sh

dbt_jenkins_self=$$
[ ! -r /proc/self/stat ] || read -r dbt_jenkins_self _ </proc/self/stat
dbt_jenkins_oom_kills=$(oom_kills)
watch "$1" "$2" >/dev/null 2>&1 &
dbt_jenkins_watcher=$!
shift 2

# shellcheck disable=SC2016 # expanded by the shell that becomes dbt
interruptible sh -c 'echo $$ >pid && cd -P "$1" && shift && exec "$@"' sh "$@"
dbt_jenkins_code=$?

if [ "$dbt_jenkins_code" -gt 128 ] && [ ! -e stop ]; then
    # Something else killed dbt or its wrapper, and what is left of them must not work on unwatched.
    true >"kill"
    [ "$(oom_kills)" = "$dbt_jenkins_oom_kills" ] || true >oom
fi
true >exited
kill -s USR1 "$dbt_jenkins_watcher" 2>/dev/null
wait "$dbt_jenkins_watcher" 2>/dev/null
true >ended
exit "$dbt_jenkins_code"
