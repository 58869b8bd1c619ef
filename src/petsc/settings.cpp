#include "petsc/settings.hpp"

#include <initializer_list>

#include "c/conversions.hpp"
#include "petsc/errors.hpp"
#include "petsc/multiplier.hpp"

namespace bitspmv::petsc {
namespace {

constexpr const char* manual = "bitspmv_petsc_attach_solver";
constexpr const char* check_values_name = "-bitspmv_check_values";

/// Reads options between PetscOptionsBegin and PetscOptionsEnd. `Items` varies between releases.
template <class Items>
struct Reader {
  Items PetscOptionsObject;  // NOLINT(readability-identifier-naming): PETSc's macros need the name.

  template <class Flag>
  void flag(const char* name, const char* help, Flag& value) const {
    PetscBool is_on = value ? PETSC_TRUE : PETSC_FALSE;
    check(PetscOptionsBool(name, help, manual, is_on, &is_on, nullptr));
    value = static_cast<Flag>(is_on == PETSC_TRUE);
  }

  template <class Integer>
  void number(const char* name, const char* help, Integer& value) const {
    auto read = static_cast<PetscInt>(value);
    check(PetscOptionsInt(name, help, manual, read, &read, nullptr));
    value = static_cast<Integer>(read);
  }

  void choice(const char* name, const char* help, std::initializer_list<const char*> names,
              int& value) const {
    PetscInt index = value;
    check(PetscOptionsEList(name, help, manual, names.begin(), static_cast<PetscInt>(names.size()),
                            names.begin()[value], &index, nullptr));
    value = static_cast<int>(index);
  }
};

template <class Items>
void read_build_options(const Reader<Items>& read, bitspmv_build_options& options) {
  options.expected_products = 1000;
  read.choice("-bitspmv_device", "Where a host matrix is multiplied", {"cpu", "cuda"},
              options.device);
  read.number("-bitspmv_ordinal", "Its GPU; -1 is the current one", options.ordinal);
  read.choice("-bitspmv_blocks", "The kind of block", {"automatic", "tile", "band", "segment"},
              options.blocks);
  read.choice("-bitspmv_accumulate", "How partial rows are joined", {"segmented", "atomic"},
              options.accumulate);
  read.flag("-bitspmv_transpose", "Build the transposed copy at once", options.transpose);
  read.flag("-bitspmv_updatable", "Take new values without a new build", options.updatable);
  read.flag("-bitspmv_compress", "Store values in fewer bytes, if exact", options.compress);
  read.number("-bitspmv_threads", "Threads for each rank; 0 is 1", options.threads);
  read.number("-bitspmv_expected_products", "Products between two builds",
              options.expected_products);
}

// PetscOptionsBegin returns from the function on failure.
PetscErrorCode read_database(MPI_Comm communicator, bool reads_build_options, Settings& settings) {
  PetscFunctionBeginUser;
  PetscOptionsBegin(communicator, nullptr, "bitspmv options", "Mat");
  const Reader<decltype(PetscOptionsObject)> read{PetscOptionsObject};
  bool is_everywhere = false;
  read.flag("-bitspmv", "With -dll_append: use bitspmv throughout the program", is_everywhere);
  if (reads_build_options) read_build_options(read, settings.options);
  read.number("-bitspmv_min_entries", "Leave a matrix with fewer on every rank; -1 chooses",
              settings.min_entries);
  read.flag("-bitspmv_fuse", "Run each step of Chebyshev with Jacobi in one pass", settings.fuses);
  read.flag(check_values_name, "Compare all values with PETSc's before each product",
            settings.checks_all_values);
  PetscOptionsEnd();
  PetscFunctionReturn(PetscErrorCode{});
}

bool is_set(const char* name) {
  PetscBool answer = PETSC_FALSE;
  check(PetscOptionsGetBool(nullptr, nullptr, name, &answer, nullptr));
  return answer == PETSC_TRUE;
}

Settings with_options(const bitspmv_build_options* given) {
  Settings settings;
  if (given != nullptr) settings.options = c::read_struct(given, "options");
  settings.options.size = sizeof settings.options;
  return settings;
}

}  // namespace

Settings matrix_settings(const bitspmv_build_options* given) {
  Settings settings = with_options(given);
  settings.checks_all_values = is_set(check_values_name);
  return settings;
}

Settings solver_settings(MPI_Comm communicator, const bitspmv_build_options* given) {
  Settings settings = with_options(given);
  check(read_database(communicator, given == nullptr, settings));
  return settings;
}

void check_options(const Settings& settings) {
  static constexpr PetscInt no_rows[] = {0};
  const Multiplier empty({0, no_rows, {}, {}}, settings.options);
}

bool is_asked_for_everywhere() { return is_set("-bitspmv"); }

}  // namespace bitspmv::petsc
