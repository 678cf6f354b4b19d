# The program `run` of a bundle. It needs no LLVM on the machine that it is copied to.
add_executable(pwadvise-run main.cpp)
target_link_libraries(pwadvise-run PRIVATE
  pwadvise-validate-run $<TARGET_FILE:LLVMSupport> $<TARGET_FILE:LLVMDemangle>)
target_compile_options(pwadvise-run PRIVATE -Oz)
target_link_options(pwadvise-run PRIVATE -no-pie -s LINKER:--gc-sections)
set_target_properties(pwadvise-run PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PWADVISE_SUPPORT_DIR})
