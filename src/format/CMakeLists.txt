target_sources(bitspmv_core PRIVATE
  ../executor/host_executor.cpp
  host_builder.cpp
  input/view_checks.cpp
  planning/cost_model.cpp
  planning/planner.cpp
  planning/sole_kind.cpp)
# At -Og the builders would take two fifths of the tests' time under AddressSanitizer.
if(BITSPMV_SANITIZE MATCHES address)
  set_source_files_properties(host_builder.cpp TARGET_DIRECTORY bitspmv_core PROPERTIES COMPILE_OPTIONS -O1)
endif()
