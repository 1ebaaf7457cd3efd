# shellcheck shell=bash
# A board's description, and the Debian packages that its image is made from.

source toolchains/lib/host.sh

# shellcheck disable=SC2034 # For the scripts that source this file.
shared=board/images/shared

# Reads the board's folder, and sets $debian to its packages, which it extracts if need be.
load_board() {
  board=$1
  if [[ ! -f board/images/$board/board.sh ]]; then
    die "there is no board \"$board\". Choose from: $(board_names | xargs)."
  fi
  source board/images/shared/contents.sh
  # shellcheck source=board/images/qemu-arm64/board.sh
  source "board/images/$board/board.sh"
  debian=$cache_dir/boards/$board
  ensure_board_packages
}

board_names() {
  dirname board/images/*/board.sh | xargs basename -a
}

ensure_board_packages() {
  local wanted=${packages[*]} archive
  if grep -qsxF "$wanted" "$debian/packages"; then
    return
  fi

  ensure_packages mmdebstrap debian-archive-keyring kmod
  echo "Extracting the packages of $board into $debian"
  rm -rf "$debian"
  mkdir -p "$debian"
  mmdebstrap --quiet --mode=chrootless --variant=extract --arch="$arch" \
    --components=main,non-free-firmware --keyring=/usr/share/keyrings/debian-archive-keyring.gpg \
    --skip=essential/unlink,cleanup/apt --include="$wanted" trixie "$debian"

  # Extraction leaves no record of whose each file is, which the licence notices need.
  mkdir "$debian/lists"
  for archive in "$debian"/var/cache/apt/archives/*.deb; do
    dpkg-deb --show "$archive" >>"$debian/versions"
    dpkg-deb --fsys-tarfile "$archive" | tar -t >"$debian/lists/$(dpkg-deb -f "$archive" Package)"
  done
  rm -rf "$debian"/var/{cache,lib}/apt

  depmod --basedir "$debian" "$(kernel_release)"
  gzip -9 --no-name <"$debian/boot/vmlinuz-$(kernel_release)" >"$debian/boot/kernel.gz"
  echo "$wanted" >"$debian/packages"
}

kernel_release() {
  basename "$debian"/usr/lib/modules/*
}

# Usage: take FOLDER PATH... Copies files of the packages, and notes them for the licence notices.
take() {
  local folder=$1 path
  mkdir -p "$folder"
  for path in "${@:2}"; do
    cp --dereference "$debian/$path" "$folder"
    echo "./$path" >>"${work:?}/taken"
  done
}
