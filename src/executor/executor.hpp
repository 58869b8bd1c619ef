// Building is written once, as tasks that an executor runs on the host's threads or on a GPU.
//
// An executor's calls take effect in order, as on a stream. Its allocations may outlive it.
//
//   allocate(count, element_bytes)   uninitialised `Memory`
//   fill(to, byte, bytes)
//   copy(to, from, bytes)            between its memory and the host's; done on return
//   for_each(count, task)            task(i), for short tasks
//   for_each_long(count, task)       the same for few, long ones
//   for_each_team<width>(count, task, lane_bytes)   task(team, i): `width` lanes share the work on
//                                    i. `lane_bytes`: about how many consecutive bytes each reads
//   sum(count, term)                 Σ term(i)
//   scan(numbers, count)             replaces each by the sum of those before it
//   sort(keys, spare, count, first_bit, end_bit, payload)   stable; `keys` and `spare` may swap
//   is_host                          only the host builds for the CPU
//   add, lower, claim, peek          relaxed atomics for tasks: fetch-add, min, CAS and load
//
// A team's lanes are a loop on the host, and threads on a GPU. It has `each(step)`, `once(step)`,
// `share(count, step)` for each k < count, `min`, `bit_or` and `ballot` over `value_of(lane)`,
// `set_bit`, and `PerLane<T>` for state. Outside those calls, all lanes must do the same.
//
// Tasks capture by value, and reach memory only through pointers from their executor.
#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "executor/array.hpp"
#include "kernels/bits.hpp"

namespace bitspmv::detail {

template <class Executor, int width>
using TeamOf = typename Executor::template Team<width>;

/// Binary search: the first i in [first, last) for which `is_before(i)` fails, or `last`.
template <class IsBefore>
BITSPMV_TASK std::int64_t end_of_prefix(std::int64_t first, std::int64_t last,
                                        const IsBefore& is_before) {
  while (first < last) {
    const std::int64_t middle = first + (last - first) / 2;
    if (is_before(middle)) {
      first = middle + 1;
    } else {
      last = middle;
    }
  }
  return first;
}

template <class Element, class Executor>
Array<Element> allocate(Executor& executor, std::int64_t count) {
  return {executor.allocate(count, sizeof(Element))};
}

template <class Element, class Executor>
Array<Element> allocate_zeros(Executor& executor, std::int64_t count) {
  Array<Element> array = allocate<Element>(executor, count);
  executor.fill(array.data(), 0, count * sizeof(Element));
  return array;
}

template <class Executor, class Element>
Array<Element> upload(Executor& executor, const std::vector<Element>& elements) {
  Array<Element> array = allocate<Element>(executor, std::ssize(elements));
  executor.copy(array.data(), elements.data(), elements.size() * sizeof(Element));
  return array;
}

template <class Executor, class Element>
std::vector<Element> download(Executor& executor, const Array<Element>& array) {
  std::vector<Element> elements(array.size());
  executor.copy(elements.data(), array.data(), elements.size() * sizeof(Element));
  return elements;
}

template <class Executor, class Element>
Element read(Executor& executor, const Element* address) {
  Element element{};
  executor.copy(&element, address, sizeof(Element));
  return element;
}

/// `value_of(i)` for each i.
template <class Element, class Executor, class ValueOf>
Array<Element> tabulate(Executor& executor, std::int64_t count, ValueOf value_of) {
  Array<Element> array = allocate<Element>(executor, count);
  Element* const elements = array.data();
  executor.for_each(count, [=] BITSPMV_TASK(std::int64_t i) { elements[i] = value_of(i); });
  return array;
}

/// Exclusive prefix sums. A null `before` stands for all zeros; see `sum_before`.
struct PrefixSums {
  Array<std::int64_t> before{};  ///< before[i] = Σ term(k) for k < i, where 0 ≤ i ≤ count
  std::int64_t total = 0;
};

BITSPMV_TASK inline std::int64_t sum_before(const std::int64_t* before, std::int64_t i) {
  return before != nullptr ? before[i] : 0;
}

template <class Executor, class Term>
PrefixSums prefix_sums(Executor& executor, std::int64_t count, Term term) {
  PrefixSums sums{tabulate<std::int64_t>(executor, count + 1, [=] BITSPMV_TASK(std::int64_t i) {
    return i < count ? std::int64_t{term(i)} : 0;
  })};
  executor.scan(sums.before.data(), count + 1);
  sums.total = read(executor, sums.before.data() + count);
  return sums;
}

/// The lowest i for which `holds(i)`, or `count`.
template <class Executor, class Condition>
std::int64_t first_where(Executor& executor, std::int64_t count, Condition holds) {
  const Array<std::int64_t> found = upload(executor, std::vector{count});
  std::int64_t* const first = found.data();
  executor.for_each(count, [=] BITSPMV_TASK(std::int64_t i) {
    if (holds(i)) Executor::lower(first, i);
  });
  return read(executor, first);
}

}  // namespace bitspmv::detail
