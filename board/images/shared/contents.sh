# shellcheck shell=bash
# shellcheck disable=SC2034 # The variables are for toolchains/image.sh.
# What every board takes from Debian. A board's own board.sh may add to each list.

packages=(attr avahi-daemon base-files bubblewrap busybox ca-certificates chrony e2fsprogs)

# Each comes with the libraries that it needs.
programs=(
  usr/bin/busybox usr/bin/bwrap usr/bin/setfattr
  usr/sbin/avahi-daemon usr/sbin/chronyd usr/sbin/e2fsck usr/sbin/resize2fs
)

applets=(
  adjtimex awk basename blkid blockdev cat chown cmp cut date dd echo env find grep head hostname
  hwclock init ip kill klogd ln logger ls mkdir modprobe mount mv od printf reboot rm rmdir
  sed seq sh sleep sort stat stty switch_root sync sysctl syslogd tail tee timeout touch tr udhcpc
  umount watchdog xargs xxd
)

# A driver is a module's name or one of its aliases. These are loaded by the initramfs,
boot_drivers=(fs-squashfs)
# these by the root (the first is the class of USB sticks),
drivers=(usb:v0000p0000d0000dc00dsc00dp00ic08isc06ip50in00 scsi:t-0x00)
# and these when the kernel asks.
optional_drivers=(fs-ext4 fs-vfat fs-exfat nls_cp437 nls_ascii nls_utf8)

# A kernel that fails must restart, so that a trial ends. Huge pages waste a small memory.
kernel_arguments=(loglevel=2 panic=5 oops=panic transparent_hugepage=never ipv6.disable_ipv6=1)

device_trees=()

# Usage: add_boot_files DEBIAN FOLDER. Adds to the boot partition what the board needs to start.
add_boot_files() {
  :
}
