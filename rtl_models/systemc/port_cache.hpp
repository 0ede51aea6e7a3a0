// A large mesh spends most of its time on cache misses, and each use of a port costs several. A module that runs in
// every cycle therefore keeps these small stand-ins beside its registers, and attaches them once its ports are bound.
#pragma once

#include <cstdint>
#include <systemc>

#include "rtl_models/systemc/sensitivity.hpp"

namespace weft {

/// Reads the signal that a port is bound to.
template <class T>
class Reader {
 public:
  template <class Port>
  void attach(const Port& port) {
    value_ = &port.read();
  }
  const T& operator*() const { return *value_; }
  const T* operator->() const { return value_; }

 private:
  const T* value_ = nullptr;
};

/// Writes a signal that has no other driver, and leaves it alone while the value stays the same.
template <class T>
class Driver {
 public:
  void attach(sc_core::sc_signal_inout_if<T>& signal) {
    signal_ = &signal;
    last_ = signal.read();
    check_ = dynamic_cast<SensedSignal<T>*>(&signal) != nullptr ? Check::once : Check::always;
  }
  void attach(sc_core::sc_out<T>& port) { attach(*port[0]); }

  /// The value that was last written, which the signal has from the next delta cycle.
  const T& last() const { return last_; }
  [[gnu::always_inline]] void write(const T& value) {
    if (is_same(value, last_)) return;
    last_ = value;
    if (check_ != Check::done) return write_checked();
    static_cast<SensedSignal<T>*>(signal_)->write_unchecked(value);
  }

 private:
  /// One checked write claims the signal, so that SystemC still reports any other process that writes it.
  enum class Check : uint8_t { always, once, done };

  [[gnu::noinline]] void write_checked() {
    if (check_ == Check::once) check_ = Check::done;
    signal_->write(last_);
  }

  sc_core::sc_signal_inout_if<T>* signal_ = nullptr;
  T last_{};
  Check check_ = Check::always;
};

}  // namespace weft
