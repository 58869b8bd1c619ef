#include "petsc/attachment.hpp"

#include <algorithm>
#include <vector>

#include "petsc/elements.hpp"
#include "petsc/errors.hpp"
#include "petsc/gpu.hpp"

namespace bitspmv::petsc {
namespace {

/// Those of PETSc's vector operations for one row of a sweep.
constexpr double sweep_flops_per_row = 7;

/// The values, with `downloaded` as their place on the host if they need one.
std::span<const PetscScalar> on_host(const CsrArrays& csr, std::vector<PetscScalar>& downloaded) {
  if (csr.memory == Memory::host) return csr.values;
  downloaded.resize(csr.values.size());
  check(bitspmv_gpu_copy(downloaded.data(), csr.values.data(), csr.values.size_bytes(),
                         gpu::ordinal(), gpu::stream()));
  return downloaded;
}

/// VecCopy is collective, but a rank may have attached a block alone.
void copy_locally(Vec from, Vec to, std::size_t size, Memory memory) {
  if (memory == Memory::gpu) return gpu::copy(from, to);
  std::ranges::copy(Elements(from, to_read, size, memory).array().elements,
                    Elements(to, to_overwrite, size, memory).array().elements.begin());
}

}  // namespace

void Attachment::prepare(Mat matrix, const AijBlocks& blocks, Use use) {
  for (std::size_t i = 0; i < blocks.count; ++i) {
    Followed& followed = blocks_[i];
    if (use == Use::sweeps) {
      // A sweep writes every row, and the halo's part is scaled as it is unpacked.
      followed.packs = i > 0;
      if (followed.copy && followed.copy->is_packed() != *followed.packs) {
        followed.stamp.reset();
        followed.copy.reset();
      }
    }
    keep_current(followed, matrix, blocks.at[i]);
    if (use == Use::transposed_products) followed.copy->prepare_transpose();
  }
}

void Attachment::keep_current(Followed& followed, Mat matrix, Mat block) {
  const Stamp stamp = stamp_of(matrix, block);
  const bool checks_all = account_->settings.checks_all_values;
  // A sample from the GPU would make the host wait for it.
  const bool takes_sample = stamp.memory == Memory::host || checks_all;
  if (followed.stamp == stamp && !takes_sample) return;

  const CsrArrays csr = arrays_of(block);
  std::vector<PetscScalar> downloaded;
  if (followed.stamp != stamp) {
    followed.stamp.reset();
    watch(block);
    follow(followed, block, csr);
    if (takes_sample) followed.sample = ValueSample(on_host(csr, downloaded), checks_all);
    followed.stamp = stamp;
  } else if (!followed.sample.matches(on_host(csr, downloaded))) {
    // Following this change would hide the fault, until one came that missed the sample.
    refuse(PETSC_ERR_ARG_WRONGSTATE,
           "the matrix's values changed without PETSc's knowledge; call MatAssemblyBegin and "
           "MatAssemblyEnd after such a change");
  }
}

void Attachment::follow(Followed& followed, Mat block, const CsrArrays& csr) {
  if (followed.copy && followed.pattern && followed.pattern->matches(block, csr)) {
    const Logged logged(Event::update);
    followed.copy->matrix().update_values(csr.values);
    ++account_->counts.updates;
    return;
  }

  // A block that changes once will change again. Updates rule out compression, so they are chosen
  // unasked only where the values did not compress.
  if (followed.copy && !followed.copy->matrix().is_compressed()) followed.wants_updates = true;
  bitspmv_build_options options = account_->settings.options;
  if (followed.wants_updates) options.updatable = 1;
  const Logged logged(Event::build);
  followed.copy.reset();
  followed.pattern.reset();
  followed.row_scales.reset();
  followed.copy = std::make_unique<BlockCopy>(csr, options, followed.packs);
  if (options.updatable != 0) followed.pattern.emplace(block, csr);
  ++account_->counts.builds;
  // Later builds stay on this GPU, whichever is current by then.
  if (options.device == BITSPMV_DEVICE_CUDA) {
    account_->settings.options.ordinal = followed.copy->matrix().ordinal();
  }
}

template <class Work>
void Attachment::run_logged(Event event, BlockCopy& copy, double flops, const Work& work) {
  const Logged logged(event);
  const Memory memory = copy.matrix().memory();
  if (memory == Memory::gpu) gpu::log_start();
  work(memory);
  if (memory == Memory::gpu) {
    gpu::log_end(flops);
  } else {
    check(PetscLogFlops(flops));
  }
  ++account_->counts.products;
}

void Attachment::multiply(std::size_t index, bool transposes, Vec x, Vec y, Vec z) {
  BlockCopy& copy = *blocks_[index].copy;
  const Product product{.transposes = transposes, .adds = y != nullptr};
  if (product.adds && y != z) {
    copy_locally(y, z, transposes ? copy.cols() : copy.rows(), copy.matrix().memory());
  }
  run_logged(Event::multiply, copy, copy.flops(product), [&](Memory memory) {
    const Elements input(x, to_read, transposes ? copy.rows() : copy.cols(), memory);
    const Elements output(z, product.adds ? to_modify : to_overwrite,
                          transposes ? copy.cols() : copy.rows(), memory);
    copy.multiply(product, input.array(), output.array());
  });
}

void Attachment::multiply_many(bool transposes, const Columns<const PetscScalar>& x,
                               const Columns<PetscScalar>& y) {
  BlockCopy& copy = *blocks_[0].copy;
  const double flops = copy.flops({.adds = true}) * static_cast<double>(x.count);
  run_logged(Event::multiply_many, copy, flops,
             [&](Memory /*memory*/) { copy.matrix().multiply_many(transposes, x, y); });
}

void Attachment::relax(const Sweep& sweep, Vec x, Vec y) {
  BlockCopy& copy = *blocks_[0].copy;
  const std::size_t size = copy.rows();
  const double row_flops = sweep.d != nullptr ? sweep_flops_per_row : 1;
  const double flops = copy.flops({}) + row_flops * static_cast<double>(size);
  run_logged(Event::relax, copy, flops, [&](Memory memory) {
    const Elements b(sweep.b, to_read, size, memory);
    const Elements d(sweep.d, to_read, size, memory);
    const Elements input(x, to_read, size, memory);
    const Elements output(y, sweep.step.beta != PetscScalar{0} ? to_modify : to_overwrite, size,
                          memory);
    copy.matrix().relax(sweep.step, b.array(), d.array(), input.array(), output.array());
  });
}

void Attachment::relax_halo(const Sweep& sweep, Vec halo, Vec y) {
  Followed& followed = blocks_[1];
  BlockCopy& copy = *followed.copy;
  const Product product{.adds = true, .factor = -sweep.step.alpha};
  run_logged(Event::multiply, copy, copy.flops(product), [&](Memory memory) {
    const Elements input(halo, to_read, copy.cols(), memory);
    const Elements output(y, to_modify, copy.rows(), memory);
    if (sweep.d == nullptr) return copy.multiply(product, input.array(), output.array());
    const Version scales = version_of(as_object(sweep.d));
    if (followed.row_scales != scales) {
      copy.set_row_scales(Elements(sweep.d, to_read, copy.rows(), memory).array());
      followed.row_scales = scales;
    }
    copy.add_scaled(product.factor, input.array(), output.array());
  });
}

}  // namespace bitspmv::petsc
