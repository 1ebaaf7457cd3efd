# Starts the kernel of one slot. It lies in that slot, so an update replaces it.
#
# U-Boot's own addresses leave too little room for Debian's kernel.

setenv slot_device ${devtype} ${devnum}:${slot_partition}
setexpr kernel @MEMORY_START@ + 400000
setexpr packed @MEMORY_START@ + 4000000
setexpr tree @MEMORY_START@ + 3f00000
setenv bootargs "@KERNEL_ARGUMENTS@ ${extra_arguments} rauc.slot=${slot_name}"

if test -z "${fdtfile}"; then
  setenv tree ${fdt_addr}
else
  load ${slot_device} ${tree} ${fdtfile} || setenv tree ${fdt_addr}
fi

load ${slot_device} ${packed} kernel.gz && unzip ${packed} ${kernel} && load ${slot_device} ${packed} initrd.gz && booti ${kernel} ${packed}:${filesize} ${tree}
