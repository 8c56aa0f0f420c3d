#!/usr/bin/env bash
# The Windows build as a server and as a client, under Wine. It needs tmux and a WINEPREFIX.
# Usage: tests/wine.sh path/to/termplace.exe
set -euo pipefail
binary=$(realpath "$1")
work=$(mktemp -d)
cd "$work"
export TERMPLACE_HOME='data folder' USER=ana
unset TERMPLACE_SERVER TMUX
# A name that SQLite would misread in a URI.
canvas='żółw #1 100%.termplace'
server=

clean_up() {
    terminal kill-server 2>/dev/null || true
    [ -z "$server" ] || kill -KILL "$server" 2>/dev/null || true
    rm -rf "$work"
}
trap clean_up EXIT

terminal() { tmux -u -f /dev/null -S "$work/tmux.socket" "$@"; }
termplace() { wine "$binary" "$@" </dev/null; }

# eventually TEXT COMMAND...: runs the command until its output holds the text.
eventually() {
    local output deadline=$((SECONDS + 90))
    until output=$("${@:2}" 2>&1) || true; [[ $output == *"$1"* ]]; do
        if ((SECONDS > deadline)); then
            echo "expected \"$1\" from ${*:2}, but got: $output" >&2
            cat log >&2
            exit 1
        fi
        sleep 0.2
    done
}

# expect TEXT COMMAND...: the command succeeds the first time, and its output holds the text.
expect() {
    local output
    output=$("${@:2}" 2>&1) && [[ $output == *"$1"* ]] && return
    echo "expected \"$1\" from ${*:2}, but got: $output" >&2
    exit 1
}

serve() {
    : >banner
    wine "$binary" serve "$canvas" --json --bind 127.0.0.1 --port 0 --cooldown 0 </dev/null >banner 2>log &
    server=$!
    eventually '"address"' cat banner
    TERMPLACE_SERVER=$(grep -o '127.0.0.1:[0-9]*' banner | sed -n 1p)
    export TERMPLACE_SERVER
}

# A pixel that is armed lets go after a few seconds, so a slow machine may need more than two.
press_enter() {
    terminal send-keys Enter
    sleep 0.5
    termplace status --json
}

cpu_ticks() { awk '{ print $14 + $15 }' "/proc/$1/stat"; }

# expect_idle PID: in three seconds, the process takes less than a tenth of a core.
expect_idle() {
    expect termplace.exe tr '\0' ' ' <"/proc/$1/cmdline"
    local before used
    before=$(cpu_ticks "$1")
    sleep 3
    used=$((($(cpu_ticks "$1") - before) * 100 / (3 * $(getconf CLK_TCK))))
    echo "an idle $2 takes $used% of a core"
    ((used < 10))
}

serve
expect '"changed":true' termplace put 3 4 red --name bo --json
expect '"doors"' termplace status --json

terminal new-session -d -x 100 -y 30 wine "$binary" join "$TERMPLACE_SERVER"
# Wine's console garbles the picture, so the server is asked what happened.
eventually '"online":1' termplace status --json
eventually '"placements":2' press_enter
expect_idle "$(terminal display-message -p '#{pane_pid}')" client
expect_idle "$server" server
terminal send-keys C-c
eventually '"online":0' termplace status --json

# Wine turns a file's access list into a mode. Without one, everybody could read the file.
secrets=("$TERMPLACE_HOME/host.key" "$TERMPLACE_HOME"/identities/*/*.token)
for mode in $(stat -c %a "$TERMPLACE_HOME" "${secrets[@]}"); do expect '0.' echo "$mode."; done

expect '"placements":2' termplace backup copy.termplace --file "$canvas" --json
kill -KILL "$server"
wait "$server" 2>/dev/null || true
serve
expect '"player":"bo"' termplace get 3 4 --json
expect '"placements":2' termplace status --json
expect ana termplace history --file copy.termplace

kill -INT "$server"
eventually stopped cat log
wait "$server"
server=
[ ! -e "$canvas-wal" ]
echo "the Windows build works under Wine"
