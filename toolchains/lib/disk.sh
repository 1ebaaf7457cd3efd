# shellcheck shell=bash
# shellcheck disable=SC2154 # load_board and image.sh set the variables.
# The card's layout. No update can change it, and the boot script and the initramfs know its numbers.

# In MiB. A gap before each logical partition keeps its table out of any erase block that is written.
boot_start_mib=4
state_start_mib=72
kernel_start_mib=(84 152)
root_start_mib=(220 736)
data_start_mib=1248
boot_mib=64
state_mib=8
kernel_mib=64
root_mib=512
data_mib=128

# Slots have the type "data that is no file system", so that no desktop mounts or offers to format them.
write_partition_table() {
  local disk=$1 extended_start_mib=$((boot_start_mib + boot_mib))
  sfdisk --quiet --no-tell-kernel --no-reread "$disk" <<TABLE
label: dos
${disk}1: start=${boot_start_mib}MiB, size=${boot_mib}MiB, type=c, bootable
${disk}2: start=${extended_start_mib}MiB, size=$((data_start_mib - extended_start_mib))MiB, type=f
${disk}3: start=${data_start_mib}MiB, size=${data_mib}MiB, type=83
${disk}5: start=${state_start_mib}MiB, size=${state_mib}MiB, type=da
${disk}6: start=${kernel_start_mib[0]}MiB, size=${kernel_mib}MiB, type=da
${disk}7: start=${kernel_start_mib[1]}MiB, size=${kernel_mib}MiB, type=da
${disk}8: start=${root_start_mib[0]}MiB, size=${root_mib}MiB, type=da
${disk}9: start=${root_start_mib[1]}MiB, size=${root_mib}MiB, type=da
TABLE
}

# Usage: place FILE DISK START_MIB ROOM_MIB
place() {
  if (($(stat --format=%s "$1") > $4 << 20)); then
    die "${1##*/} is larger than the $4 MiB of its partition."
  fi
  dd if="$1" of="$2" bs=64K seek="$3M" oflag=seek_bytes conv=notrunc,sparse status=none
}

make_boot_part() {
  local output=$1 folder=$work/boot
  mkdir "$folder"
  make_script "$shared/boot.cmd" "$folder/boot.scr"
  sed 's/$/\r/' "$shared/patchbay.txt" >"$folder/patchbay.txt"
  add_boot_files "$debian" "$folder"
  mkfs.fat -C -F 32 -n PATCHBAY "$output" $((boot_mib << 10)) >/dev/null
  mcopy -s -i "$output" "$folder"/* ::
}

# Usage: make_disk DISK RELEASE. Takes the parts from $work.
make_disk() {
  local disk=$1 release=$2
  truncate --size=$((data_start_mib + data_mib))M "$disk"
  write_partition_table "$disk"
  place "$work/boot.img" "$disk" "$boot_start_mib" "$boot_mib"
  place "$work/kernel.img" "$disk" "${kernel_start_mib[0]}" "$kernel_mib"
  place "$work/root.img" "$disk" "${root_start_mib[0]}" "$root_mib"

  printf '%s\n' BOOT_ORDER=A BOOT_A_LEFT=1 BOOT_B_LEFT=0 "RELEASE_A=$release" |
    mkenvimage -r -p 0 -s 4096 -o "$work/state.img" -
  place "$work/state.img" "$disk" "$state_start_mib" 1
  place "$work/state.img" "$disk" $((state_start_mib + 4)) 1

  # The sizes suit the card that it will fill, and the features do not depend on the host's defaults.
  mke2fs -q -t ext4 -T default -L patchbay-data -b 4096 -i 65536 -I 256 -m 0 -J size=32 \
    -O none,has_journal,extent,huge_file,flex_bg,metadata_csum,dir_nlink,extra_isize \
    -O sparse_super,large_file,filetype,resize_inode,dir_index,ext_attr \
    -E root_owner=0:0 "$work/data.img" "${data_mib}M" >/dev/null
  place "$work/data.img" "$disk" "$data_start_mib" "$data_mib"
}
