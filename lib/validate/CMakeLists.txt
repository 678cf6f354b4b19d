# Running and comparing. A bundle's runner links this with LLVM's static support library, and
# pwadvise with the shared one, so it names neither.
add_layer(validate-run
  SOURCES Brood.cpp CheckList.cpp Checks.cpp Compare.cpp Depth.cpp Files.cpp Findings.cpp
          Hardware.cpp Job.cpp Judge.cpp Launcher.cpp Manifest.cpp Outcome.cpp Process.cpp Ranks.cpp
          Run.cpp Settings.cpp Stage.cpp Standings.cpp Stop.cpp Tokens.cpp Tree.cpp Wrapper.cpp
  USES nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS}
  PRECOMPILES <filesystem>)
target_include_directories(pwadvise-validate-run SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
# Every bundle holds a copy, which spends its time waiting.
target_compile_options(pwadvise-validate-run PRIVATE
  -Oz -fno-asynchronous-unwind-tables -ffunction-sections -fdata-sections)

add_layer(validate
  SOURCES Build.cpp CheckBuilds.cpp Compilers.cpp Counting.cpp Cuda.cpp Doctor.cpp DoctorReport.cpp
          Installation.cpp Needs.cpp Overlay.cpp Project.cpp Toolchain.cpp Validate.cpp
  USES pwadvise-validate-run pwadvise-cuda deps::llvm)

add_subdirectory(runtime)
configure_file(compilers.json ${PWADVISE_SUPPORT_DIR}/compilers.json COPYONLY)
add_dependencies(pwadvise-validate pwadvise-runtime pwadvise-run pwadvise-cc)
