# What validation links into or loads with the user's programs. supportFile() looks for it here.
set(PWADVISE_SUPPORT_DIR ${PROJECT_BINARY_DIR}/lib/pwadvise CACHE INTERNAL "")

# The probes stay source: each is compiled by the compiler whose runtime it watches.
foreach(file Counters.h probe.h probe-acc.c probe-cuda.c probe-omp.c probe-omp-target.c
             probe-acc-events.c probe-gomp.c
             probe-none.c target-calls.h Findings.h check.h check-calls.h check-device.h
             check-numbers.h check-acc.c check-omp.c check-omp-target.c device-memory.h fence.c
             fence-calls.h probe-emulator.c check-launchers.h check-cuda.c check-emulator.c)
  configure_file(${file} ${PWADVISE_SUPPORT_DIR}/${file} COPYONLY)
endforeach()

configure_file(unfused-as ${PWADVISE_SUPPORT_DIR}/unfused/as COPYONLY)

foreach(name clock profile)
  add_library(pwadvise-${name} MODULE ${name}.c)
  target_link_libraries(pwadvise-${name} PRIVATE pwadvise-settings ${CMAKE_DL_LIBS})
  target_link_options(pwadvise-${name} PRIVATE -s)
  set_target_properties(pwadvise-${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PWADVISE_SUPPORT_DIR})
endforeach()

if(EXISTS ${OPENMP_PREFIX}/lib/libomptarget.so.19.1)
  configure_file(${OPENMP_PREFIX}/lib/libarcher.so ${PWADVISE_SUPPORT_DIR}/libarcher.so COPYONLY)
  set(packed libomp.so.5 libomptarget.so.19.1 libLLVM.so.19.1)
  list(TRANSFORM packed PREPEND ${PWADVISE_SUPPORT_DIR}/)
  add_custom_command(OUTPUT ${packed}
    COMMAND ${PROJECT_SOURCE_DIR}/scripts/pack-runtime ${OPENMP_PREFIX} ${PWADVISE_SUPPORT_DIR}
    DEPENDS ${PROJECT_SOURCE_DIR}/scripts/pack-runtime ${OPENMP_PREFIX}/lib/libomptarget.so.19.1
    COMMENT "Packing the OpenMP runtime"
    VERBATIM)
else()
  message(WARNING "Without the OpenMP runtime of LLVM 19, only OpenACC can be validated")
endif()

add_custom_target(pwadvise-runtime DEPENDS ${packed})
add_dependencies(pwadvise-runtime pwadvise-clock pwadvise-profile)
