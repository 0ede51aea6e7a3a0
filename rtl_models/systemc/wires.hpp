// The signals of the color fabric's links and queues, and the ports that bind to them.
#pragma once

#include <string>
#include <systemc>

#include "rtl_models/systemc/bundle.hpp"
#include "rtl_models/systemc/packed.hpp"

namespace weft {

template <class T>
using In = sc_core::sc_in<T>;
template <class T>
using Out = sc_core::sc_out<T>;

/// Names one signal or port of a group.
inline std::string part_name(const std::string& group, const char* part) { return group + '_' + part; }

struct Request : Bundle {
  ColorMask colors = 0;
  /// These are the colors that offer a flip. Only the up link has any.
  ColorMask flips = 0;
  void list(FieldList& fields) const;
  bool operator==(const Request&) const = default;
};

struct Beat : Bundle {
  Beat() = default;
  explicit Beat(const Wavelet& carried) : valid(true), wavelet(carried) {}
  bool valid = false;
  Wavelet wavelet;
  void list(FieldList& fields) const;
  bool operator==(const Beat&) const = default;
};

/// One direction of a link. It settles in the order of its signals, and a valid beat moves at the rising edge.
struct Link {
  explicit Link(const std::string& name);
  Signal<Request> request;
  MaskSignal ready;
  Signal<Beat> beat;
};

/// Traces a link's three signals as NAME.request, NAME.ready and NAME.beat.
void sc_trace(sc_core::sc_trace_file* file, const Link& link, const std::string& name);

struct LinkSender {
  explicit LinkSender(const std::string& name);
  void bind(Link& link);
  Out<Request> request;
  In<ColorMask> ready;
  Out<Beat> beat;
};

struct LinkReceiver {
  explicit LinkReceiver(const std::string& name);
  void bind(Link& link);
  In<Request> request;
  Out<ColorMask> ready;
  In<Beat> beat;
};

struct Push : Bundle {
  Beat beat;
  /// The wavelet becomes visible after this many cycles, which are at least 1.
  unsigned latency = 1;
  void list(FieldList& fields) const;
  bool operator==(const Push&) const = default;
};

/// Both handshakes of a queue. `has_room`, `head` and `fill` are registered.
struct QueueWires : Packed {
  explicit QueueWires(const std::string& name);
  Signal<Push> push;
  Signal<bool> has_room;
  Signal<Beat> head;
  Signal<bool> pop;
  Signal<unsigned, 5> fill;
};

struct QueueWriter {
  QueueWriter(const std::string& name, unsigned queue, QueueWires& wires);
  unsigned number;
  Out<Push> push;
  In<bool> has_room;
};

struct QueueReader {
  QueueReader(const std::string& name, unsigned queue, QueueWires& wires);
  unsigned number;
  In<Beat> head;
  Out<bool> pop;
};

}  // namespace weft
