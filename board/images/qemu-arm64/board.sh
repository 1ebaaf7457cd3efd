# shellcheck shell=bash
# shellcheck disable=SC2034 # The variables are for toolchains/image.sh.
# QEMU's "virt" machine with 128 MB. U-Boot is its firmware, so the disk holds none.

arch=arm64
memory_start=0x40000000
state_partition=vda5
packages+=(linux-image-arm64 u-boot-qemu)
boot_drivers+=(virtio_blk i6300esb)
drivers+=(virtio_net virtio_rng xhci_pci)
kernel_arguments+=(console=ttyAMA0 cma=0)

# Usage: emulator DEBIAN DISK. Prints QEMU's command line, a word on each line. It may use the
# network "net".
emulator() {
  local debian=$1 disk=$2
  printf '%s\n' qemu-system-aarch64 -machine virt -cpu cortex-a53 -m 128 \
    -bios "$debian/usr/lib/u-boot/qemu_arm64/u-boot.bin" -serial stdio \
    -drive "file=$disk,if=none,id=disk,format=raw" -device virtio-blk-pci,drive=disk \
    -device virtio-net-pci,netdev=net,romfile= \
    -device virtio-rng-pci -device i6300esb -device qemu-xhci
}
