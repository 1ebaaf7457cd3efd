# What `cmake --install` puts in place: the program, its service, and third-party notices.

include(GNUInstallDirs)
install(TARGETS patchbay)
install(FILES toolchains/packaging/patchbay.service DESTINATION lib/systemd/system)
install(FILES toolchains/packaging/sysusers.conf DESTINATION lib/sysusers.d RENAME patchbay.conf)

function(install_notice name file)
  file(REAL_PATH "${file}" file)
  install(FILES "${file}" DESTINATION "${CMAKE_INSTALL_DOCDIR}/third-party" RENAME ${name}.txt)
endfunction()

foreach(package marked preact @preact/signals @preact/signals-core)
  string(REPLACE "@preact/" "preact-" name ${package})
  install_notice(${name} "node_modules/${package}/LICENSE")
endforeach()

# The libraries that the presets link into the program. Another SDK ships its own notices.
if(PATCHBAY_STATIC AND PATCHBAY_ARCH)
  set(debian_docs "${CMAKE_SYSROOT}/usr/share/doc")
  install_notice(boost "${debian_docs}/libboost1.88-dev/copyright")
  install_notice(c-ares "${debian_docs}/libc-ares-dev/copyright")
  install_notice(cli11 "${debian_docs}/libcli11-dev/copyright")
  install_notice(gcc-runtime "${debian_docs}/gcc-14-base/copyright")
  install_notice(glibc "${debian_docs}/libc6/copyright")
  install_notice(nanopb "${debian_docs}/libnanopb-dev/copyright")
  install_notice(openssl "${debian_docs}/libssl-dev/copyright")
  install_notice(snowball "${debian_docs}/libstemmer-dev/copyright")
  install_notice(utfcpp "${debian_docs}/libutfcpp-dev/copyright")
  install_notice(sqlite "${debian_docs}/libsqlite3-dev/copyright")
  install_notice(zlib "${debian_docs}/zlib1g-dev/copyright")
  install_notice(zstd "${debian_docs}/libzstd-dev/copyright")
endif()
