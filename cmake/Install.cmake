# The program finds lib/pwadvise from its own place in bin, so the tree can be moved as a whole.
install(TARGETS pwadvise DESTINATION bin)
install(DIRECTORY ${PWADVISE_SUPPORT_DIR} DESTINATION lib USE_SOURCE_PERMISSIONS)

# Clang's own headers, such as stddef.h, so that the analysis needs no Clang on the machine.
set(clang_headers lib/pwadvise/clang/include)
get_filename_component(resources ${CLANG_RESOURCE_DIR}/include REALPATH)
install(DIRECTORY ${resources}/ DESTINATION ${clang_headers} PATTERN "arm_*" EXCLUDE)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(arm|aarch)")
  install(DIRECTORY ${resources}/ DESTINATION ${clang_headers} FILES_MATCHING PATTERN "arm_*")
endif()
set(omp_header ${OPENMP_PREFIX}/lib/clang/19/include/omp.h)
if(EXISTS ${omp_header} AND NOT EXISTS ${resources}/omp.h)
  install(FILES ${omp_header} DESTINATION ${clang_headers})
endif()

# install_generated(KIND PATH) installs as share/PATH what the program writes from its own options.
function(install_generated kind path)
  set(file ${PROJECT_BINARY_DIR}/share/${path})
  get_filename_component(folder ${path} DIRECTORY)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/${folder})
  add_custom_command(OUTPUT ${file} COMMAND pwadvise --generate=${kind} > ${file} DEPENDS pwadvise)
  add_custom_target(pwadvise-${kind} ALL DEPENDS ${file})
  install(FILES ${file} DESTINATION share/${folder})
endfunction()
install_generated(man man/man1/pwadvise.1)
install_generated(bash bash-completion/completions/pwadvise)
install_generated(zsh zsh/vendor-completions/_pwadvise)

install(FILES README.md DESTINATION share/doc/pwadvise)
install(DIRECTORY docs samples DESTINATION share/doc/pwadvise)
install(DIRECTORY editors/neovim DESTINATION share/pwadvise)
install(PROGRAMS scripts/install-cuda DESTINATION share/pwadvise)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "finds parallel loops in C and C++, and rewrites them for a GPU")
set(CPACK_PACKAGE_DESCRIPTION "\
pwadvise names the pattern of each loop or explains its obstacle, writes
OpenMP, OpenACC or CUDA, and runs both versions to compare them.")
set(CPACK_PACKAGE_CONTACT "The pwadvise project" CACHE STRING "The package's maintainer")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${PWADVISE_SUPPORT_DIR})
# The headers that programs include, and then the compilers that validate them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6-dev, libstdc++-12-dev | libstdc++-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "clang-19, clang-tools-19, libclang-rt-19-dev, libomp-19-dev, lld-19, llvm-19, g++, gcc-12-offload-nvptx")
include(CPack)
