#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "rtl_models/systemc/packed.hpp"

namespace weft {

/// Owns many modules and signals, and destroys them in linear time.
///
/// SystemC removes an object from its registry by searching a vector and moving the last entry into the gap. It
/// searches for ports from the back, so destroying objects in reverse order suits those. For modules, signals and a
/// parent's children it searches from the front. The pool therefore registers some spare objects early and destroys
/// them first. The newest objects move into their gaps, and each removal after that brings the next newest to the
/// front.
class ObjectPool {
 public:
  ObjectPool() = default;
  ObjectPool(const ObjectPool&) = delete;
  ObjectPool& operator=(const ObjectPool&) = delete;
  ~ObjectPool();

  template <class T, class... Arguments>
  T& make(Arguments&&... arguments) {
    auto object = std::allocate_shared<T>(PackedAllocator<T>(), std::forward<Arguments>(arguments)...);
    keep(object);
    return *object;
  }
  /// Takes over an object that has just been made.
  void keep(std::shared_ptr<void> object);

 private:
  std::vector<std::shared_ptr<void>> objects_;
  std::vector<std::shared_ptr<void>> spares_;
};

}  // namespace weft
