#!/bin/sh
# A fake board's `control`. It is linked into the board's folder, and keeps its state there.
set -eu
cd "$(dirname "$0")"

record() (
  IFS=$(printf '\t')
  printf '%s\n' "$*" >>calls
)

set_address() {
  old=$(cat address)
  if [ "$1" != "$old" ]; then
    [ -z "$old" ] || ip address delete "$old" dev lo
    [ -z "$1" ] || ip address add "$1" dev lo
    printf '%s' "$1" >address
  fi
}

# Last, so that a test which sees the call also sees its effect.
trap 'record "$@"' EXIT

if [ -e "fail-$1" ]; then
  cat "fail-$1" >&2
  exit 1
fi

case "$1 ${2:-}" in
  "host-name "*) hostname "$2" ;;
  "network dhcp") set_address "$(cat lease)" ;;
  "network static") set_address "$3" ;;
  "usb-mount ") echo "$PWD/usb" ;;
esac
