// The build's optional steps, imposed on small matrices.
#pragma once

#include <vector>

#include "tests/support/solver_subject.hpp"

namespace bitspmv::test {

/// Each step with each kind that it changes, and some steps together. Each is in doubles, and in
/// one other type. Column windows need a wide matrix, and have their own tests.
[[nodiscard]] std::vector<Variant> step_variants();

#define BITSPMV_RUN_WITH_EACH_STEP(Suite)                               \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(step_variants()), \
                           testing::PrintToStringParamName())

/// A symmetric mesh of about `rows` rows, in nodes of the variant's size. It has a hub, held
/// unknowns, a second component, empty rows and a last node that is cut short. Its integers are too
/// many for one table, and in doubles too long for floats.
[[nodiscard]] Csr<Number> small_mesh(const Variant& variant, std::int64_t rows = 340);

/// Full-precision values, still symmetric.
[[nodiscard]] Csr<Number> with_symmetric_reals(Csr<Number> a);

[[nodiscard]] Csr<double> real_parts(const Csr<Number>& a);

/// Whether the plan has every step that the variant imposes.
[[nodiscard]] testing::AssertionResult has_steps(const Plan& plan, const Variant& variant);

}  // namespace bitspmv::test
