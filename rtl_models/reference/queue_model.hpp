#pragma once

#include "rtl_models/reference/delay_fifo.hpp"
#include "rtl_models/reference/pin_model.hpp"
#include "rtl_models/reference/wavelet_pins.hpp"

namespace weft {

/// The most that a queue's `depth_i` and `fill_o` can say.
inline constexpr unsigned kMostQueueFill = (1U << kQueueFillBits) - 1;

class QueueModel final : public PinModel {
 public:
  QueueModel() : PinModel(PartKind::queue) {}

  void settle() override {
    ports.in_ready_o.set(fifo_.size() < ports.depth_i.get());
    ports.fill_o.set(fifo_.size());
    head_wavelet(ports).write(0, fifo_.has_visible_head() ? std::optional(fifo_.head()) : std::nullopt);
  }
  bool is_defined(const Pin& output) const override {
    const bool is_of_head = output == ports.out_kind_o || output == ports.out_color_o || output == ports.out_data_o;
    return !is_of_head || fifo_.has_visible_head();
  }

  const QueuePins ports{pins()};

 private:
  void reset() override { fifo_.clear(); }
  void commit() override {
    const std::optional<Wavelet> offered = offered_wavelet(ports).read(0);
    const bool enters = offered && fifo_.size() < ports.depth_i.get();
    if (ports.out_ready_i.get() != 0 && fifo_.has_visible_head()) fifo_.pop();
    if (enters) fifo_.push(*offered, ports.latency_i.get());
    fifo_.tick();
  }

  DelayFifo<kMostQueueFill> fifo_;
};

}  // namespace weft
