// A **pipeline** is the way of one vector through the fabric: from the thread that sends it, through queues and
// routers, to the threads that receive it, and on through those that send what they receive. It is a tree of stages.
// Its wavelets are numbered in order, and the one that is sent next is 0.
#pragma once

#include <functional>
#include <vector>

#include "tlm/engine/element_code.hpp"
#include "tlm/engine/fabric.hpp"

namespace weft {

using WaveletNumber = int32_t;

struct Stage {
  /// The wavelets end at a `receiver`, which holds none.
  enum class Kind : uint8_t { output_queue, lane, input_queue, receiver };
  static constexpr uint32_t kNoParent = UINT32_MAX;

  Kind kind = Kind::output_queue;
  /// The color that wavelets have here.
  Color color{};
  /// The number of a queue.
  uint8_t queue = 0;
  /// If the parent is a lane, its output that leads here.
  Port port = Port::C;
  /// A thread brings the wavelets to an output queue or a receiver, with the step `element`.
  uint8_t unit = 0;
  const ElementStep* element = nullptr;
  uint32_t parent = kNoParent;
  pe::Tile* tile = nullptr;
  pe::Queue* buffer = nullptr;
  /// The cycles from when a wavelet enters until it is visible.
  unsigned latency = 0;
  /// It holds the wavelets from `head` up to `next`.
  WaveletNumber head = 0;
  WaveletNumber next = 0;

  PeIndex pe() const { return tile->router.pe(); }
  pe::Lane& lane() const { return tile->router.lane(color); }
  Thread& thread() const { return tile->core().thread(unit); }
  uint32_t elements_left() const {
    return thread().registers()[element->step->end] - thread().registers()[element->step->index];
  }
};

/// Finds pipelines that nothing else touches.
class StageFinder {
 public:
  /// It says whether a PE may be part of a pipeline, with a thread of its core or without.
  using IsFree = std::function<bool(PeIndex, bool with_thread)>;

  explicit StageFinder(Fabric& fabric) : fabric_(fabric) {}

  /// Returns the stages that start at a thread of that PE, each behind its parent. There are none unless they hold only
  /// data, share no link and meet no filter that drops, their PEs hold no other wavelet, and the cores of their threads
  /// have nothing else to do.
  std::vector<Stage> find(PeIndex sender, const IsFree& is_free);

 private:
  /// What the stages use of one PE.
  struct Use {
    ColorMask lanes = 0;
    PortSet outputs;
    QueueMask output_queues = 0;
    bool has_thread = false;
  };

  bool add(Stage stage);
  bool add_thread(pe::Tile& tile, uint32_t parent);
  bool add_lane(pe::Tile& tile, Port input, uint32_t parent, Port output);
  bool add_outputs(uint32_t lane);
  bool add_children(uint32_t number);
  bool is_alone(const Stage& stage, const IsFree& is_free) const;

  Fabric& fabric_;
  /// By PE. All are blank between two calls.
  std::vector<Use> uses_;
  std::vector<Stage> stages_;
};

}  // namespace weft
