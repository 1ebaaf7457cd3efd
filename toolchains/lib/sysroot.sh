# shellcheck shell=bash
# Debian 13 sysroots, which give every architecture the same libraries whatever the host has.

sysroot_packages=(
  libc6-dev libstdc++-14-dev
  libboost1.88-dev libboost-container1.88-dev libboost-json1.88-dev libboost-url1.88-dev
  libssl-dev zlib1g-dev libzstd-dev
  libsqlite3-dev libc-ares-dev libcli11-dev libutfcpp-dev libstemmer-dev
  libnanopb-dev libcatch2-dev
)

# Prints Debian's name for an architecture.
debian_arch() {
  echo "${1/x86_64/amd64}"
}

# Extracts the sysroot of an architecture, unless it already holds the packages above.
ensure_sysroot() {
  local arch=$1
  local sysroot=${cache_dir:?}/sysroots/$arch
  local wanted=${sysroot_packages[*]}
  if grep -qsxF "$wanted" "$sysroot/packages"; then
    return
  fi

  echo "Extracting the $arch sysroot into $sysroot"
  rm -rf "$sysroot"
  mkdir -p "$sysroot"
  # Extraction runs nothing from the packages, so it needs neither root nor a chroot.
  mmdebstrap --quiet --mode=chrootless --variant=extract --arch="$(debian_arch "$arch")" \
    --keyring=/usr/share/keyrings/debian-archive-keyring.gpg --include="$wanted" trixie "$sysroot"
  ln -s usr/lib "$sysroot/lib"
  ln -s usr/lib64 "$sysroot/lib64"
  # clang names the C++ headers lib/../include, which Ninja shortens without following the link.
  ln -s usr/include "$sysroot/include"
  echo "$wanted" >"$sysroot/packages"
}
