#!/usr/bin/env bash
# Discovery, per-address limits, strangers and the advertised address, between machines that are played by
# network namespaces. Linux, as root.
# Usage: tests/lan.sh path/to/termplace
set -euo pipefail
binary=$(realpath "$1")
work=$(mktemp -d)
servers=()
prefix="termplace-$$"

clean_up() {
    kill "${servers[@]}" 2>/dev/null || true
    wait
    for machine in laptop east west late; do ip netns delete "$prefix-$machine" 2>/dev/null || true; done
    rm -rf "$work"
}
trap clean_up EXIT

on() { ip netns exec "$prefix-$1" env TERMPLACE_HOME="$work/$1" "$binary" "${@:2}"; }

# Joins a host to the laptop by a network of their own.
wire() {
    ip -n "$prefix-laptop" link add "$1" type veth peer name lan netns "$prefix-$1"
    ip -n "$prefix-laptop" address add "$2.2/24" dev "$1"
    ip -n "$prefix-$1" address add "$2.1/24" dev lan
    ip -n "$prefix-laptop" link set "$1" up
    ip -n "$prefix-$1" link set lan up
    until ip -n "$prefix-laptop" link show "$1" | grep -q 'state UP'; do sleep 0.05; done
    until ip -n "$prefix-$1" link show lan | grep -q 'state UP'; do sleep 0.05; done
}

serve() {
    local banner="$work/banner-${#servers[@]}"
    ip netns exec "$prefix-$1" env TERMPLACE_HOME="$work/$1" "$binary" serve --memory "${@:2}" >"$banner" 2>"$banner.log" &
    servers+=($!)
    until [ -s "$banner" ]; do kill -0 $!; sleep 0.05; done
}

# expect TEXT COMMAND...: the command's output holds the text.
expect() {
    local output
    output=$("${@:2}" 2>&1) || true
    grep -qF -- "$1" <<<"$output" || { echo "no '$1' from ${*:2}: $output" >&2; exit 1; }
}

# eventually TEXT FILE: the text comes to stand in the file's last line.
eventually() {
    for _ in $(seq 400); do
        tail -n 1 "$2" | grep -qF -- "$1" && return
        sleep 0.05
    done
    expect "$1" tail -n 1 "$2"
}

for machine in laptop east west late; do
    ip netns add "$prefix-$machine"
    ip -n "$prefix-$machine" link set lo up
done
wire east 192.0.2
wire west 198.51.100

expect 'no server answered' on laptop join --json
serve east --title East --players-per-address 2
serve east --title Confined --bind 192.0.2.1 --port 7600
serve west --title West --size 9x9 --ssh-port 2222
serve west --title Private --bind 127.0.0.1 --port 7600 --ssh-port 2223
expect 'termplace join 192.0.2.1' cat "$work/banner-0"

found=$(on laptop join --json)
expect '"192.0.2.1:7522","title":"East"' echo "$found"
expect '"192.0.2.1:7600","title":"Confined"' echo "$found"
expect '"198.51.100.1:7522","title":"West","width":9' echo "$found"
[ "$(wc -l <<<"$found")" = 3 ]
expect '"127.0.0.1:7600","title":"Private"' on west join --json

for name in one two; do on laptop put 0 0 red --name $name --server 192.0.2.1 >/dev/null; done
expect '192.0.2.2 has its limit of players' on laptop put 0 0 red --name three --server 192.0.2.1
for name in a b c; do on east put 0 0 red --name $name --server 192.0.2.1 >/dev/null; done

# The key does not work from afar, and a ban follows an address without touching those already there.
cp "$work/east/host.key" "$work/laptop/"
expect 'is another machine' on laptop admin pause --server 192.0.2.1
for name in vandal friend; do on laptop put 0 0 red --name $name --server 198.51.100.1 >/dev/null; done
expect '"address":"198.51.100.2"' on west admin players --json
on west admin ban vandal >/dev/null
expect 'banned you' on laptop put 1 1 red --name vandal --server 198.51.100.1
expect 'ask the host to admit' on laptop put 1 1 red --name disguise --server 198.51.100.1
expect 'placed red' on laptop put 1 1 red --name friend --server 198.51.100.1

# A moderator works from afar, and is shown no address.
on west admin moderator friend >/dev/null
expect '"address":null' on laptop admin players --json --name friend --server 198.51.100.1
on west put 2 2 black --name lout >/dev/null
expect 'banned lout: restored 1 pixel' on laptop admin ban lout --rollback --name friend --server 198.51.100.1

# A guest's real address gets through a gateway, and --bind confines the gateways too.
guest() {
    ip netns exec "$prefix-laptop" timeout 2 ssh -tt -F /dev/null -o UserKnownHostsFile=/dev/null \
        -o StrictHostKeyChecking=no -o PubkeyAuthentication=no -p "$1" guest@198.51.100.1 < <(sleep 3)
}
expect 'banned;' guest 2222
expect 'Connection refused' guest 2223

# West reaches east only through the laptop, and so is a stranger there, by IPv4 and by IPv6.
ip netns exec "$prefix-laptop" sh -c 'echo 1 | tee /proc/sys/net/ipv4/ip_forward /proc/sys/net/ipv6/conf/all/forwarding' >/dev/null
route() {
    ip -n "$prefix-laptop" address add "$3::2/64" dev "$1" nodad
    ip -n "$prefix-$1" address add "$3::1/64" dev lan nodad
    ip -n "$prefix-$1" route add default via "$2.2"
    ip -n "$prefix-$1" route add default via "$3::2"
}
route east 192.0.2 2001:db8:1
route west 198.51.100 2001:db8:2
from_west() { ip netns exec "$prefix-west" curl -s --noproxy '*' "$@"; }
key=$(on east admin invitation | sed 's/.*?//')
for east in 192.0.2.1 '[2001:db8:1::1]'; do
    expect East on laptop status --server "$east"
    expect 'this canvas is private' on west status --server "$east"
    expect uninvited from_west "http://$east:7523/api/standings"
    expect '"player":"one"' from_west "http://$east:7523/api/standings?$key"
done
probe() {
    ip netns exec "$prefix-$1" bash -c 'exec 3<>/dev/udp/192.0.2.1/7522
        { printf "TERMPLACE\n\1\0\0"; head -c 499 /dev/zero; } | dd bs=512 iflag=fullblock status=none >&3
        timeout 1 dd bs=512 count=1 status=none <&3 | wc -c'
}
[ "$(probe laptop)" != 0 ] && [ "$(probe west)" = 0 ] || exit 1
expect 'placed red' on west put 5 5 red --name far --server "http://[2001:db8:1::1]:7523/?$key"
expect East on west status --server 192.0.2.1
on east admin ban far >/dev/null
ip -n "$prefix-west" address flush dev lan to 2001:db8:2::/64
ip -n "$prefix-west" address add 2001:db8:2::77/64 dev lan nodad
ip -n "$prefix-west" route replace default via 2001:db8:2::2
expect 'at this address is banned' on west put 6 6 red --name again --server "http://[2001:db8:1::1]:7523/?$key"

# A server that starts before the network follows its address, past a virtual machine's adapter.
late() { ip -n "$prefix-late" "$@"; }
qr_code() { ip netns exec "$prefix-late" curl -sf --noproxy '*' http://127.0.0.1:7523/qr.svg; }
serve late
log="$work/banner-4.log"
expect 'Until there is a network, only this machine can join' cat "$work/banner-4"
first_code=$(qr_code)
late link add adapter type veth peer name machine
late address add 192.168.56.1/24 dev adapter
late link set adapter up
late link set machine up
wire late 203.0.113
late route add default via 203.0.113.2
eventually 'termplace join 203.0.113.1 or http://203.0.113.1:7523' "$log"
[ "$(qr_code)" != "$first_code" ]
late address flush dev lan
late address add 203.0.113.9/24 dev lan
late route add default via 203.0.113.2
eventually 'termplace join 203.0.113.9' "$log"
# An interface that has lost its link keeps its address, and is no way in.
ip -n "$prefix-laptop" link set late down
eventually 'termplace join 192.168.56.1' "$log"
echo "tests/lan.sh: ok"
