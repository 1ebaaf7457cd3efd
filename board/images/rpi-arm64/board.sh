# shellcheck shell=bash
# shellcheck disable=SC2034 # The variables are for toolchains/image.sh.
# Raspberry Pi 3 B, 3 B+ and 4 B, from an SD card.

arch=arm64
memory_start=0
state_partition='mmcblk[0-9]p5'
packages+=(linux-image-arm64 u-boot-rpi raspi-firmware)
device_trees=(
  broadcom/bcm2837-rpi-3-b.dtb broadcom/bcm2837-rpi-3-b-plus.dtb broadcom/bcm2711-rpi-4-b.dtb
)

# The device trees give most drivers. These devices are in none: the watchdog and the processor's
# speed, which other drivers register, and the Pi 4's USB controller on PCI.
boot_drivers+=(platform:bcm2835-wdt)
drivers+=(platform:raspberrypi-cpufreq pci:v00001106d00003483sv0sd0bc0Csc03i30)
# The Ethernet PHYs of the 3 B, the 3 B+ and the 4 B. They must be there before their ports are.
boot_drivers=(smsc microchip broadcom "${boot_drivers[@]}")

# The screen is the one that U-Boot set up, so no driver claims its clocks and its power.
kernel_arguments+=("console=ttyS1,115200" console=tty0 clk_ignore_unused pd_ignore_unused)

add_boot_files() {
  local debian=$1 folder=$2 tree
  take "$folder" usr/lib/raspi-firmware/{bootcode.bin,start.elf,start4.elf,fixup.dat,fixup4.dat} \
    usr/lib/u-boot/rpi_arm64/u-boot.bin
  cp board/images/rpi-arm64/config.txt "$folder"
  cp "$debian/usr/share/doc/raspi-firmware/copyright" "$folder/firmware-licence.txt"

  # These copies are for the Pi's firmware and U-Boot. Linux gets those of its slot.
  for tree in "${device_trees[@]}"; do
    cp "$debian"/usr/lib/linux-image-*/"$tree" "$folder"
    # No prompt: it would be a shell, and noise on the serial pins would stop the boot at it.
    fdtput --auto-path --type x "$folder/${tree##*/}" /config bootdelay fffffffe
  done
}

# QEMU has no Pi firmware, so it is given U-Boot and the device tree from the card's boot partition.
emulator() {
  local debian=$1 disk=$2 tree=$2.dtb
  mcopy -n -i "$disk@@${boot_start_mib:?}M" ::bcm2837-rpi-3-b.dtb "$tree"
  # QEMU's model of the watchdog resets the machine as soon as it is armed.
  fdtput --type s "$tree" /config bootcmd \
    "setenv extra_arguments module_blacklist=bcm2835_wdt; bootflow scan"
  printf '%s\n' qemu-system-aarch64 -machine raspi3b -serial null -serial stdio \
    -kernel "$debian/usr/lib/u-boot/rpi_arm64/u-boot.bin" -dtb "$tree" \
    -drive "file=$disk,if=sd,format=raw"
}
