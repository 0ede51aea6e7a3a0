// A process that is sensitive to many signals costs the kernel an event for each, and cannot tell which have changed.
// These classes give it one event, and a bit for each input.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <systemc>
#include <type_traits>
#include <utility>

#include "rtl_models/systemc/working_set.hpp"

namespace weft {

/// An event, and the causes for which it was notified. It is notified only for the first of them, so its process hears
/// nothing more until it has taken them.
class Sensitivity {
 public:
  using Causes = uint64_t;

  /// The process runs once at the start of the simulation, and finds these causes.
  explicit Sensitivity(Causes first) : causes_(first) {}

  /// Makes the process that `sensitive` has last been given sensitive to it. That must be the newest process.
  void start(sc_core::sc_sensitive& sensitive) {
    sensitive << event_;
    process_ = sc_core::sc_get_current_process_handle();
  }
  /// From now on, each change of the signal raises the causes. Call it from end_of_elaboration().
  void listen(const sc_core::sc_interface& signal, Causes causes);
  template <class T>
  void listen(const sc_core::sc_in<T>& port, Causes causes) {
    listen(*port.get_interface(), causes);
  }

  /// The process runs in the next delta cycle.
  [[gnu::always_inline]] void raise(Causes causes) {
    if (causes_ == 0) event_.notify(sc_core::SC_ZERO_TIME);
    causes_ |= causes;
  }
  /// Adds causes without notifying, for an owner that will take them by itself.
  void hold(Causes causes) { causes_ |= causes; }
  Causes causes() const { return causes_; }
  Causes take() { return std::exchange(causes_, 0); }

  /// Adds what raise() touches while there are causes.
  void add_causes_to(WorkingSet& working_set) const { working_set.add(causes_); }
  /// Adds what a run of the process touches.
  void add_to(WorkingSet& working_set) const {
    working_set.add_activation(event_, process_);
    add_causes_to(working_set);
  }

 private:
  sc_core::sc_process_handle process_;
  sc_core::sc_event event_;
  Causes causes_;
};

/// The sensitivities whose causes a signal raises in its update phase.
class ListenerList {
 public:
  /// Returns whether there was room.
  bool add(Sensitivity& listener, Sensitivity::Causes causes) const {
    for (Entry& entry : entries_) {
      if (entry.listener != nullptr) continue;
      entry = {&listener, causes};
      return true;
    }
    return false;
  }

 protected:
  ~ListenerList() = default;
  void add_listeners_to(WorkingSet& working_set) const {
    for (const Entry& entry : entries_) {
      if (entry.listener != nullptr) entry.listener->add_causes_to(working_set);
    }
  }
  [[gnu::always_inline]] void raise_listeners() const {
    const auto& [first, second] = entries_;
    if (first.listener == nullptr) return;
    first.listener->raise(first.causes);
    if (second.listener != nullptr) second.listener->raise(second.causes);
  }

 private:
  struct Entry {
    Sensitivity* listener = nullptr;
    Sensitivity::Causes causes = 0;
  };

  /// Listening leaves a signal const, as asking for its event does.
  mutable std::array<Entry, 2> entries_;
};

/// It is quicker than `==` for a bundle that has no padding.
template <class T>
[[gnu::always_inline]] inline bool is_same(const T& one, const T& other) {
  if constexpr (std::is_class_v<T> && std::has_unique_object_representations_v<T> && std::is_aggregate_v<T>) {
    return std::memcmp(&one, &other, sizeof(T)) == 0;
  } else {
    return one == other;
  }
}

/// An `sc_signal` that raises the causes of its listeners, as well as notifying its events if anyone has asked for
/// those.
template <class T>
class SensedSignal : public sc_core::sc_signal<T>, public ListenerList {
 public:
  using sc_core::sc_signal<T>::sc_signal;
  using sc_core::sc_signal<T>::operator=;

  /// Works like write(), but does not check which process writes.
  void write_unchecked(const T& value) {
    this->m_new_val = value;
    this->request_update();
  }

  /// Adds what a write and its update touch. Of the `sc_object`, that is only the first and the last word.
  void add_to(WorkingSet& working_set) const {
    const sc_core::sc_object& object = *this;
    working_set.add_bytes(&object, sizeof(void*));
    working_set.add_between(reinterpret_cast<const void* const*>(&object + 1)[-1],
                            static_cast<const ListenerList&>(*this));
    add_listeners_to(working_set);
  }

 protected:
  void update() override {
    if (is_same(this->m_new_val, this->m_cur_val)) return sc_core::sc_signal<T>::update();
    // A flag also has events for its edges.
    if (std::same_as<T, bool> || this->m_change_event_p != nullptr) {
      sc_core::sc_signal<T>::update();
    } else {
      sc_core::sc_signal<T>::policy_type::update();
      this->m_cur_val = this->m_new_val;
      this->m_change_stamp = this->simcontext()->change_stamp();
    }
    raise_listeners();
  }
};

}  // namespace weft
