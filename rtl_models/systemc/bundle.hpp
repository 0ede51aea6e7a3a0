// Groups of wires that travel as one signal, and the list of fields by which they are printed and traced.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <ostream>
#include <span>
#include <string>
#include <systemc>
#include <vector>

#include "rtl_models/systemc/sensitivity.hpp"
#include "weft/route.hpp"
#include "weft/wavelet.hpp"

namespace weft {

template <class T>
using ByColor = std::array<T, kColorLimit>;

/// The base of every group of wires that travels as one signal. A port costs far more than a wire, so related wires
/// share one. A bundle names its wires in a member `void list(FieldList&) const`, which makes `sc_trace` and `<<` work.
struct Bundle {
  bool operator==(const Bundle&) const = default;
};

/// One member of a bundle, or the whole value of a plain signal.
struct Field {
  enum class Radix : uint8_t { decimal, hex };

  /// It is empty for a plain signal.
  std::string name;
  const void* address = nullptr;
  unsigned bytes = 1;
  /// The number of wires.
  unsigned width = 1;
  Radix radix = Radix::decimal;
  /// An enumeration has a name for each of its values.
  std::span<const char* const> value_names;
  /// Arrays are long and mostly zero, so their zeros are not printed.
  bool is_in_array = false;

  uint64_t read() const;
};

/// Collects the fields of a bundle. They refer to the bundle's own members.
class FieldList {
 public:
  /// How much of the arrays is wanted. A waveform leaves out what a PE does not use.
  struct Extent {
    ColorMask colors = first_colors(kColorLimit);
    unsigned color_wires = kColorLimit;
    unsigned positions = kPositionLimit;
    unsigned packet_ports = UINT32_MAX;
    unsigned virtual_channels = UINT32_MAX;
  };

  FieldList() = default;
  explicit FieldList(const Extent& extent) : extent_(extent) {}

  const Extent& extent() const { return extent_; }
  const std::vector<Field>& fields() const { return fields_; }

  void flag(const std::string& name, const bool& value) { number(name, value, 1); }
  template <class T>
  void number(const std::string& name, const T& value, unsigned width = 8 * sizeof(T)) {
    add({name, &value, size_of<T>(), width});
  }
  /// A mask or a word of data, which reads best in hexadecimal.
  template <class T>
  void bits(const std::string& name, const T& value, unsigned width = 8 * sizeof(T)) {
    add({name, &value, size_of<T>(), width, Field::Radix::hex});
  }
  void colors(const std::string& name, const ColorMask& mask) { bits(name, mask, extent_.color_wires); }
  unsigned position_width() const { return width_for(std::max(extent_.positions, 2U)); }
  void position(const std::string& name, const uint8_t& value) { number(name, value, position_width()); }
  void color(const std::string& name, const Color& value) { number(name, value, 5); }
  /// The names must outlive the list.
  template <class Enum, size_t Count>
  void choice(const std::string& name, const Enum& value, const std::array<const char*, Count>& names) {
    add({name, &value, size_of<Enum>(), width_for(Count), Field::Radix::decimal, names});
  }

  /// Calls `list(element_name, element)` for the first `count` elements, which are called NAME_0, NAME_1 and so on.
  template <class Array, class List>
  void each(const std::string& name, const Array& array, size_t count, List list) {
    for (unsigned at = 0; at < array.size() && at < count; ++at) element(name, array, at, list);
  }
  /// Does the same for the colors of the extent.
  template <class T, class List>
  void each_color(const std::string& name, const ByColor<T>& array, List list) {
    for (unsigned at = 0; at < kColorLimit; ++at) {
      if ((extent_.colors & mask_of(color_at(at))) != 0) element(name, array, at, list);
    }
  }

 private:
  template <class T>
  static constexpr unsigned size_of() {
    static_assert(std::has_unique_object_representations_v<T> && (sizeof(T) <= 2 || sizeof(T) == 4 || sizeof(T) == 8));
    return sizeof(T);
  }
  static unsigned width_for(size_t values);

  template <class Array, class List>
  void element(const std::string& name, const Array& array, unsigned at, List& list) {
    ++open_arrays_;
    list(name + '_' + std::to_string(at), array[at]);
    --open_arrays_;
  }
  void add(Field field);

  Extent extent_;
  unsigned open_arrays_ = 0;
  std::vector<Field> fields_;
};

void print_fields(std::ostream& out, const FieldList& list);
void trace_fields(sc_core::sc_trace_file* file, const FieldList& list, const std::string& name);

/// Prints a bundle as `{valid=1 kind=data color=3 data=0x2a}`.
template <std::derived_from<Bundle> Wires>
std::ostream& operator<<(std::ostream& out, const Wires& wires) {
  FieldList list;
  wires.list(list);
  print_fields(out, list);
  return out;
}

/// Traces each field as NAME.FIELD.
template <std::derived_from<Bundle> Wires>
void sc_trace(sc_core::sc_trace_file* file, const Wires& wires, const std::string& name) {
  FieldList list;
  wires.list(list);
  trace_fields(file, list, name);
}

/// A signal whose fields can be listed by someone who has found it in the hierarchy, and does not know its type.
class ListedSignal {
 public:
  virtual void list(FieldList& fields) const = 0;

 protected:
  ~ListedSignal() = default;
};

/// The width of a signal that has a wire for each color.
inline constexpr unsigned kWirePerColor = 0;

/// An `sc_signal` that shows in Weft's waveforms. It holds a bundle, a flag, or a number of `Width` bits.
template <class T, unsigned Width = 8 * sizeof(T)>
class Signal final : public SensedSignal<T>, public ListedSignal {
 public:
  using SensedSignal<T>::SensedSignal;
  using SensedSignal<T>::operator=;

  void list(FieldList& fields) const override {
    if constexpr (std::derived_from<T, Bundle>) {
      this->read().list(fields);
    } else if constexpr (std::same_as<T, bool>) {
      fields.flag({}, this->read());
    } else if constexpr (Width == kWirePerColor) {
      fields.colors({}, this->read());
    } else {
      fields.number({}, this->read(), Width);
    }
  }
};

using MaskSignal = Signal<ColorMask, kWirePerColor>;

}  // namespace weft
