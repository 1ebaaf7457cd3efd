#!/usr/bin/env bash
# Boots a board's image in QEMU, with its console on the terminal. Ctrl-C pulls the plug.
set -euo pipefail
caller_dir=$PWD
cd "$(dirname "$0")/.."
source toolchains/lib/board.sh
source toolchains/lib/disk.sh

usage="usage: toolchains/emulate.sh BOARD [--card FILE] [--network NETDEV] [-- QEMU OPTIONS]"
(($# > 0)) || die "$usage"
board=$1
shift
image=build/images/$board/disk.img
card=$PWD/build/images/$board/card.img
network=user,hostfwd=tcp:127.0.0.1:8443-:443
while (($# > 0)) && [[ $1 != -- ]]; do
  (($# > 1)) || die "$usage"
  case $1 in
    --card) card=$(cd "$caller_dir" && realpath -m "$2") ;;
    --network) network=$2 ;;
    *) die "$usage" ;;
  esac
  shift 2
done

load_board "$board"
declare -F emulator >/dev/null || die "QEMU cannot emulate $board."
ensure_packages device-tree-compiler mtools qemu-system-arm
if [[ ! -e $card ]]; then
  [[ -e $image ]] || toolchains/image.sh "$board"
  echo "Writing $image to a new 4 GiB card, $card"
  cp --sparse=always "$image" "$card"
  truncate --size=4G "$card"
fi
if [[ $network == *:8443-:443 ]]; then
  echo "Once the setup code shows, open https://localhost:8443"
fi

words=$(emulator "$debian" "$card")
mapfile -t qemu <<<"$words"
cd "$caller_dir"
trap 'exit 130' INT
# A reset starts a new QEMU, because one that has booted before is several times slower.
while true; do
  setpriv --pdeathsig TERM "${qemu[@]}" -display none -monitor none -no-reboot \
    -netdev "$network,id=net" "${@:2}"
done
