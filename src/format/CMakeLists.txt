target_sources(bitspmv_core PRIVATE
  ../executor/host_executor.cpp
  host_builder.cpp
  input/view_checks.cpp
  planning/cost_model.cpp
  planning/planner.cpp
  planning/sole_kind.cpp)
