#!/usr/bin/env bash
# Writes a board's disk.img, update.pbfw and signing-key.pub. docs/images.md describes the options.
set -euo pipefail
caller_dir=$PWD
cd "$(dirname "$0")/.."
source toolchains/lib/board.sh
source toolchains/lib/compile.sh
source toolchains/lib/disk.sh
source toolchains/lib/slot.sh
umask 022

usage="usage: toolchains/image.sh BOARD [--version VERSION] [--security-counter N]
  [--key PRIVATE_KEY]... [--trust PUBLIC_KEY]... [--output FOLDER] [--overlay FOLDER]"

from_caller() {
  (cd "$caller_dir" && realpath "$@")
}

default_version() {
  local commit
  commit=$(git rev-parse --short=7 HEAD 2>/dev/null) || true
  echo "$(sed -n 's/^project(patchbay VERSION \([^ ]*\).*/\1/p' CMakeLists.txt)${commit:++g$commit}"
}

use_default_key() {
  local key=${XDG_CONFIG_HOME:-$HOME/.config}/patchbay/signing-key.pem
  if [[ ! -e $key ]]; then
    mkdir -p "${key%/*}"
    "$host_binary" firmware keygen "$key" >/dev/null
    echo "Made a new signing key. Boards that were made with another key refuse its updates."
  fi
  echo "Signing with $key. Back it up: boards take no update without it."
  signing_keys=("$key")
}

# Usage: export_keys FOLDER. Through OpenSSL, so that only a public key can get there.
export_keys() {
  local folder=$1 key count=0
  mkdir "$folder"
  for key in "${signing_keys[@]}"; do
    openssl pkey -in "$key" -pubout -out "$folder/$((++count)).pub" 2>/dev/null ||
      die "$key is no private key."
  done
  for key in "${trusted_keys[@]}"; do
    if ! grep -q 'BEGIN PUBLIC KEY' "$key" ||
      [[ $(openssl pkey -pubin -in "$key" -noout -text) != ED25519* ]]; then
      die "$key is no Ed25519 public key."
    fi
    openssl pkey -pubin -in "$key" -out "$folder/$((++count)).pub"
  done
}

(($# % 2 == 1)) || die "$usage"
board=$1
shift
version=$(default_version)
security_counter=$(<"$shared/security-counter")
output=build/images/$board
overlay=
signing_keys=()
trusted_keys=()
while (($# > 0)); do
  case $1 in
    --version) version=$2 ;;
    --security-counter) security_counter=$2 ;;
    --key) signing_keys+=("$(from_caller -e "$2")") ;;
    --trust) trusted_keys+=("$(from_caller -e "$2")") ;;
    --output) output=$(from_caller -m "$2") ;;
    --overlay) overlay=$(from_caller -e "$2") ;;
    *) die "$usage" ;;
  esac
  shift 2
done

load_board "$board"
ensure_packages binutils cpio device-tree-compiler dosfstools e2fsprogs fdisk kmod mtools openssl \
  squashfs-tools u-boot-tools xz-utils
if [[ -z ${PATCHBAY_BOARD_BINARY:-} ]]; then
  toolchains/build.sh "$arch"
fi
if [[ -z ${PATCHBAY_BINARY:-} ]]; then
  compile "$host_arch" patchbay
fi
board_binary=$(from_caller -e "${PATCHBAY_BOARD_BINARY:-$PWD/build/$arch/patchbay}")
host_binary=$(from_caller -e "${PATCHBAY_BINARY:-$PWD/build/$host_arch/patchbay}")
if ((${#signing_keys[@]} == 0)); then
  use_default_key
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export_keys "$work/keys"
make_boot_part "$work/boot.img"
make_kernel_part "$work/kernel.img"
make_root_part "$work/root.img" "$board_binary" "$work/keys" "$overlay"
make_disk "$work/disk.img" "$version $security_counter"
"$host_binary" firmware pack "$work/update.pbfw" --board "$board" --version "$version" \
  --security-counter "$security_counter" --kernel "$work/kernel.img" --root "$work/root.img" \
  "${signing_keys[@]/#/--key=}" >/dev/null

mkdir -p "$output"
mv "$work"/{disk.img,update.pbfw} "$output"
mv "$work/keys/1.pub" "$output/signing-key.pub"
echo "Wrote version $version for $board to $output"
