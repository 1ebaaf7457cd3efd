# Chooses a slot and runs its slot.scr. No update replaces this script, so it does nothing else.
#
# A copy of the state is a CRC, a counter byte and the variables. "env import" and "env export" know
# no counter, so the variables are moved by one byte on the way in and out. Numbers are hexadecimal.

setenv state_names BOOT_ORDER BOOT_A_LEFT BOOT_B_LEFT BOOT_TRIAL RELEASE_A RELEASE_B TRIAL_NEEDS
setexpr copy ${kernel_addr_r} + 0
setexpr copy_counter ${copy} + 4
setexpr copy_data ${copy} + 5
setexpr plain ${copy} + 1000
setexpr plain_data ${plain} + 4

${devtype} dev ${devnum}
part start ${devtype} ${devnum} 5 first_block
setexpr second_block ${first_block} + 2000

# Imports the copy at ${block} and sets ${counter}, or fails.
setenv import_copy '${devtype} read ${copy} ${block} 8 && cp.b ${copy} ${plain} 4 && cp.b ${copy_data} ${plain_data} ffb && env import -d -c ${plain} fff ${state_names} && setexpr.b counter *${copy_counter}'

setenv BOOT_ORDER A
setenv BOOT_A_LEFT 1
setenv first_counter
setenv block ${first_block}
setenv older_block ${second_block}
if run import_copy; then
  setenv first_counter ${counter}
fi

setenv block ${second_block}
if run import_copy; then
  setenv older_block ${first_block}
  if test -n "${first_counter}"; then
    setenv newer first
    if itest ${counter} -gt ${first_counter}; then
      setenv newer second
    fi
    if itest ${first_counter} -eq ff && itest ${counter} -eq 0; then
      setenv newer second
    fi
    if itest ${first_counter} -eq 0 && itest ${counter} -eq ff; then
      setenv newer first
    fi
    if test ${newer} = first; then
      setenv block ${first_block}
      setenv older_block ${second_block}
      run import_copy
    fi
  fi
fi

setenv export_copy 'env export -c -s fff ${plain} ${state_names} && cp.b ${plain} ${copy} 4 && cp.b ${plain_data} ${copy_data} ffb && setexpr counter ${counter} + 1 && mw.b ${copy_counter} ${counter} && ${devtype} write ${copy} ${older_block} 8'

for slot in ${BOOT_ORDER}; do
  if test ${slot} = A; then
    setenv left ${BOOT_A_LEFT}
    setenv slot_partition 6
  else
    setenv left ${BOOT_B_LEFT}
    setenv slot_partition 7
  fi

  setenv may_boot no
  if test "0${left}" -gt 0; then
    setenv may_boot yes
    if test "${BOOT_TRIAL}" = ${slot}; then
      setexpr BOOT_${slot}_LEFT ${left} - 1
      run export_copy || setenv may_boot no
    fi
  fi

  if test ${may_boot} = yes; then
    echo "Starting slot ${slot}"
    setenv slot_name ${slot}
    load ${devtype} ${devnum}:${slot_partition} ${pxefile_addr_r} slot.scr && source ${pxefile_addr_r}
    echo "Slot ${slot} did not start"
    sleep 3
    reset
  fi
done

echo "No slot can start"
sleep 30
reset
