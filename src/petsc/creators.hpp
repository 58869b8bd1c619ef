// Stand-ins for the functions that give a new object its type.
#pragma once

#include <petscsys.h>

#include <algorithm>
#include <string>
#include <vector>

#include "petsc/stand_ins.hpp"

namespace bitspmv::petsc {

/// For one type in a list such as MatList, if this PETSc has it.
template <class StandIns>
void surround_creator(PetscFunctionList& list, const char* type) {
  typename StandIns::Function create = nullptr;
  check(PetscFunctionListFind(list, type, &create));
  if (create != nullptr) check(PetscFunctionListAdd(&list, type, StandIns::of(create)));
}

template <class StandIns>
void surround_creators(PetscFunctionList& list) {
  const char** names = nullptr;
  int count = 0;
  check(PetscFunctionListGet(list, &names, &count));
  // Some releases count a null at the end.
  const std::vector<std::string> types(names, std::find(names, names + count, nullptr));
  check(PetscFree(names));
  for (const std::string& type : types) surround_creator<StandIns>(list, type.c_str());
}

}  // namespace bitspmv::petsc
