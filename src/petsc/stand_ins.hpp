// Runs code of this library around functions of PETSc's.
//
// PETSc copies function pointers from object to object, and passes them no context. So each
// original gets a stand-in of its own, which stays right wherever it is copied to.
#pragma once

#include <petscsys.h>

#include <array>
#include <cstddef>
#include <mutex>
#include <utility>

#include "petsc/errors.hpp"

namespace bitspmv::petsc {

/// `Around` is `void(Function original, Arguments...)`, and may throw.
template <auto Around, std::size_t Capacity = 16>
class StandIns;

template <class... Arguments, void (*Around)(PetscErrorCode (*)(Arguments...), Arguments...),
          std::size_t Capacity>
class StandIns<Around, Capacity> {
 public:
  using Function = PetscErrorCode (*)(Arguments...);

  /// `original` may be null. It is returned if it is a stand-in itself, or past the capacity.
  [[nodiscard]] static Function of(Function original) {
    static constexpr auto stand_ins = []<std::size_t... I>(std::index_sequence<I...>) {
      return std::array<Function, Capacity>{run<I>...};
    }
    (std::make_index_sequence<Capacity>{});

    const std::lock_guard lock(mutex);
    for (std::size_t i = 0; i < count; ++i) {
      if (original == originals[i] || original == stand_ins[i]) return stand_ins[i];
    }
    if (count == Capacity) return original;
    originals[count] = original;
    return stand_ins[count++];
  }

  /// Replaces an entry of a table of operations, unless it is null.
  static void put_in(Function& entry) {
    if (entry != nullptr) entry = of(entry);
  }

 private:
  template <std::size_t Index>
  static PetscErrorCode run(Arguments... arguments) {
    return run_around(originals[Index], arguments...);
  }
  [[gnu::noinline]] static PetscErrorCode run_around(Function original, Arguments... arguments) {
    return guarded("bitspmv", [&] { Around(original, arguments...); });
  }

  static inline std::array<Function, Capacity> originals{};
  static inline std::size_t count = 0;
  static inline std::mutex mutex;
};

/// Puts one of the `StandIns` in place of a function that is composed with the object, if there is
/// one.
template <class StandIns>
void surround_method(PetscObject object, const char* key) {
  typename StandIns::Function function = nullptr;
  check(PetscObjectQueryFunction(object, key, &function));
  if (function != nullptr) check(PetscObjectComposeFunction(object, key, StandIns::of(function)));
}

}  // namespace bitspmv::petsc
