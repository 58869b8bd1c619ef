#include "petsc/attachment.hpp"

#include <algorithm>
#include <span>
#include <string>

#include "petsc/errors.hpp"
#include "petsc/events.hpp"

namespace bitspmv::petsc {
namespace {

/// A vector's elements on this rank, between one of PETSc's pairs of calls.
template <class T, PetscErrorCode (*Get)(Vec, T**), PetscErrorCode (*Restore)(Vec, T**)>
class Elements {
 public:
  Elements(Vec vector, std::size_t size) : vector_(vector), size_(size) {
    PetscInt actual = 0;
    check(VecGetLocalSize(vector, &actual));
    if (static_cast<std::size_t>(actual) != size) {
      refuse(PETSC_ERR_ARG_SIZ, "a vector has " + std::to_string(actual) +
                                    " elements on this rank, where the matrix needs " +
                                    std::to_string(size));
    }
    check(Get(vector, &data_));
  }
  Elements(const Elements&) = delete;
  Elements& operator=(const Elements&) = delete;
  ~Elements() { static_cast<void>(Restore(vector_, &data_)); }

  [[nodiscard]] std::span<T> span() const { return {data_, size_}; }

 private:
  Vec vector_;
  std::size_t size_;
  T* data_ = nullptr;
};
using Read = Elements<const PetscScalar, VecGetArrayRead, VecRestoreArrayRead>;
using Overwritten = Elements<PetscScalar, VecGetArrayWrite, VecRestoreArrayWrite>;
using Modified = Elements<PetscScalar, VecGetArray, VecRestoreArray>;

}  // namespace

void Attachment::prepare(Mat matrix, const AijBlocks& blocks, Product product) {
  for (std::size_t i = 0; i < blocks.count; ++i) {
    Followed& followed = blocks_[i];
    const CsrArrays csr = arrays_of(blocks.at[i]);
    const Stamp stamp = stamp_of(matrix, blocks.at[i]);
    if (followed.stamp != stamp) {
      followed.stamp.reset();
      watch(blocks.at[i]);
      follow(followed, csr);
      followed.sample = ValueSample(csr.values, account_->checks_all_values);
      followed.stamp = stamp;
    } else if (!followed.sample.matches(csr.values)) {
      // Following this change would hide the fault, until one came that missed the sample.
      refuse(PETSC_ERR_ARG_WRONGSTATE,
             "the matrix's values changed without PETSc's knowledge; call MatAssemblyBegin and "
             "MatAssemblyEnd after such a change");
    }
    followed.copy->prepare(product);
  }
}

void Attachment::follow(Followed& followed, const CsrArrays& csr) {
  if (followed.copy && followed.copy->can_take_values_of(csr)) {
    const Logged logged(Event::update);
    followed.copy->update_values(csr.values);
    ++account_->counts.updates;
    return;
  }

  // A block that changes once will change again. Updates rule out compression, so they are chosen
  // unasked only where the values did not compress.
  if (followed.copy && !followed.copy->is_compressed()) followed.wants_updates = true;
  bitspmv_build_options options = account_->options;
  if (followed.wants_updates) options.updatable = 1;
  const Logged logged(Event::build);
  followed.copy.emplace(csr, options);
  ++account_->counts.builds;
  // Later builds stay on this GPU, whichever is current by then.
  if (options.device == BITSPMV_DEVICE_CUDA) account_->options.ordinal = followed.copy->ordinal();
}

void Attachment::multiply(std::size_t index, bool transposes, Vec x, Vec y, Vec z) {
  const Logged logged(Event::multiply);
  BlockCopy& copy = *blocks_[index].copy;
  const Product product{.transposes = transposes, .adds = y != nullptr};
  const std::size_t z_size = transposes ? copy.cols() : copy.rows();
  const Read input(x, transposes ? copy.rows() : copy.cols());
  if (y == nullptr) {
    copy.multiply(product, input.span(), Overwritten(z, z_size).span());
  } else if (y == z) {
    copy.multiply(product, input.span(), Modified(z, z_size).span());
  } else {
    const Read addend(y, z_size);
    const Overwritten sum(z, z_size);
    std::copy(addend.span().begin(), addend.span().end(), sum.span().begin());
    copy.multiply(product, input.span(), sum.span());
  }
  check(PetscLogFlops(copy.flops(product)));
  ++account_->counts.products;
}

}  // namespace bitspmv::petsc
