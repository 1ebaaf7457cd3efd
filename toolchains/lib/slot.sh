# shellcheck shell=bash
# shellcheck disable=SC2154 # load_board and image.sh set the variables.
# The two parts of a slot: the kernel's small file system, and the root.

source toolchains/lib/drivers.sh

# Usage: add_program ROOT PATH. Copies it with the libraries that it needs.
add_program() {
  local root=$1 path=$2 library found
  if [[ -e $root/$path ]]; then
    return
  fi
  take "$root/${path%/*}" "$path"
  # The dynamic loader is named by its path, and the libraries by their names.
  for library in $(readelf --program-headers --dynamic "$debian/$path" |
    sed -n 's/.*interpreter: \/\(.*\)\]/usr\/\1/p; s/.*Shared library: \[\(.*\)\]/\1/p'); do
    found=$(cd "$debian" && compgen -G "usr/lib/*-linux-*/$library" || echo "$library")
    add_program "$root" "$found"
  done
}

# What the initramfs and the root have in common.
add_base() {
  local root=$1 applet
  mkdir -p "$root"/{dev,proc,sys,etc/patchbay,usr/sbin}
  ln -s usr/{bin,lib,sbin} "$root"
  add_program "$root" usr/bin/busybox
  for applet in "${applets[@]}"; do
    grep -qzxF "$applet" "$root/usr/bin/busybox" || die "Debian's BusyBox has no $applet."
    ln -s busybox "$root/usr/bin/$applet"
  done
  # The kernel looks for these two here.
  ln -s ../bin/{init,modprobe} "$root/usr/sbin"
  echo "board='$board' state_partition='$state_partition'" >"$root/etc/patchbay/board.conf"
}

make_initramfs() {
  local output=$1 root=$work/initramfs tree_drivers
  mapfile -t tree_drivers < <(device_tree_drivers)
  add_base "$root"
  mkdir "$root/root"
  cp "$shared"/initramfs/* "$root"
  add_modules "$root" "${boot_drivers[@]}" "${tree_drivers[@]}"
  load_order "${boot_drivers[@]}" "${tree_drivers[@]}" >"$root/etc/modules"
  (cd "$root" && find . | sort | cpio --quiet --create --format=newc --owner=0:0) |
    gzip --no-name >"$output"
}

# Usage: make_script SOURCE OUTPUT. U-Boot's shell trips over comments and empty lines in blocks.
make_script() {
  sed -E '/^\s*(#|$)/d' "$1" |
    sed "s|@MEMORY_START@|$memory_start|; s|@KERNEL_ARGUMENTS@|${kernel_arguments[*]}|" \
      >"$work/script"
  mkimage -A arm -T script -C none -d "$work/script" "$2" >/dev/null
}

# FAT, because every U-Boot reads it.
make_kernel_part() {
  local output=$1 folder=$work/kernel tree size_kib
  take "$folder" boot/kernel.gz
  make_initramfs "$folder/initrd.gz"
  make_script "$shared/slot.cmd" "$folder/slot.scr"
  for tree in "${device_trees[@]}"; do
    install -D "$debian"/usr/lib/linux-image-*/"$tree" "$folder/$tree"
  done
  size_kib=$(du --summarize --apparent-size --block-size=1K "$folder" | cut -f1)
  mkfs.fat -C -s 8 "$output" $(((size_kib / 64 + 3) * 64)) >/dev/null
  mcopy -s -i "$output" "$folder"/* ::
}

add_certificates() {
  local folder=$1/etc/ssl/certs
  mapfile -t certificates < <(cd "$debian" && printf '%s\n' usr/share/ca-certificates/mozilla/*)
  take "$folder" "${certificates[@]}"
  openssl rehash "$folder"
}

# Call it last: it covers the files that were taken before.
add_notices() {
  local root=$1 package archives=("build/$arch"/patchbay_*.deb)
  local docs=$root/usr/share/doc
  mkdir -p "$docs"
  for package in $(cd "$debian/lists" && grep -lxFf "$work/taken" -- *); do
    install -D -m 644 "$debian/usr/share/doc/$package/copyright" "$docs/$package/copyright"
    awk -v package="$package" '$1 == package' "$debian/versions" >>"$docs/packages.txt"
  done
  cp -r "$debian/usr/share/common-licenses" "$root/usr/share"

  if [[ -f ${archives[0]} ]]; then
    dpkg-deb --fsys-tarfile "${archives[0]}" | tar -x -C "$root" ./usr/share/doc/patchbay
  else
    echo "This image lacks Patchbay's third-party notices: run toolchains/build.sh $arch." >&2
  fi
}

# Usage: make_root_part OUTPUT BINARY KEYS_FOLDER [OVERLAY]
make_root_part() {
  local output=$1 binary=$2 keys=$3 overlay=${4:-} root=$work/root program
  add_base "$root"
  mkdir "$root"/{boot,data,run,tmp,var}
  mkdir -p "$root/etc/avahi/services"
  ln -s ../run "$root/var/run"
  ln -s ../run/resolv.conf "$root/etc/resolv.conf"
  ln -s ../proc/self/mounts "$root/etc/mtab"
  for program in "${programs[@]}"; do
    add_program "$root" "$program"
  done
  add_modules "$root" "${drivers[@]}" "${optional_drivers[@]}"
  load_order "${drivers[@]}" >"$root/etc/modules"
  add_certificates "$root"
  add_notices "$root"

  install "$binary" "$root/usr/bin/patchbay"
  cp -r "$keys" "$root/etc/patchbay/keys"
  date +%s >"$root/etc/patchbay/build-time"
  cp -r "$shared/root/." "$root"
  if [[ -n $overlay ]]; then
    cp -r --remove-destination "$overlay/." "$root"
  fi
  if grep -rlIE -e '^-----BEGIN [A-Z ]*PRIVATE KEY-----' "$root" >"$work/private"; then
    die "$(sed "s|^$root||;q" "$work/private") is a private key, which no image may hold."
  fi

  chmod -R u+w,go=rX "$root"
  mksquashfs "$root" "$output" -quiet -no-progress -all-root -no-xattrs -comp zstd \
    -Xcompression-level 12
}
