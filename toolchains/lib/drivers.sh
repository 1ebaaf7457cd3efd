# shellcheck shell=bash
# shellcheck disable=SC2154 # load_board sets the variables.
# Finds a board's kernel modules, from the kernel's own tables.

# Device trees also describe these, for which an appliance has no use.
unwanted_drivers='/(gpu|sound|media|bluetooth|wireless|staging|spi|i2c|pwm)/'

board_modprobe() {
  modprobe --dirname "$debian" --set-version "$(kernel_release)" --config /dev/null "$@"
}

# Prints the files of the drivers and of all that they need, as paths in the packages.
module_files() {
  board_modprobe --all --show-depends "$@" | sed -n "s|^insmod $debian/*\([^ ]*\).*|usr/\1|p"
}

# Prints the modules that drive the devices in the board's device trees.
device_tree_drivers() {
  local tree alias
  for tree in "${device_trees[@]}"; do
    dtc --quiet --out-format dts "$debian"/usr/lib/linux-image-*/"$tree"
  done |
    sed -n 's/^\s*compatible = "\(.*\)";/\1/p' | sed 's/\\0\|", "/\n/g' | sort -u |
    while read -r alias; do
      if [[ $alias =~ ^usb([0-9a-f]+),([0-9a-f]+)$ ]]; then
        alias=$(printf 'usb:v%04Xp%04Xd0dc0dsc0dp0ic0isc0ip0in0' "0x${BASH_REMATCH[1]}" \
          "0x${BASH_REMATCH[2]}")
      else
        alias="of:NnameT(null)C$alias"
      fi
      board_modprobe --quiet --show-depends "$alias" | tail -n 1 || true
    done |
    sed -En "\#$unwanted_drivers#d; s#^insmod .*/([^/]*)\.ko.*#\1#p" | sort -u
}

# Usage: add_modules ROOT DRIVER... Unpacked, since ROOT is compressed as a whole.
add_modules() {
  local root=$1 modules files file
  modules=usr/lib/modules/$(kernel_release)
  files=$(module_files "${@:2}" | sort -u)
  for file in $files; do
    take "$root/${file%/*}" "$file"
  done
  find "$root/$modules" -name '*.xz' -exec unxz {} +
  take "$root/$modules" "$modules"/modules.{order,builtin,builtin.modinfo}
  depmod --basedir "$root" "$(kernel_release)"
  # Only kmod reads these, and the board has BusyBox.
  rm "$root/$modules"/modules.{*.bin,order,builtin.modinfo,symbols}
}

# Prints the names of the modules, each after those that it needs.
load_order() {
  module_files "$@" | sed 's|.*/||; s|\.ko.*||' | awk '!seen[$0]++'
}
