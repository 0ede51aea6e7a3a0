// This implements RtlModule for a class that Verilator has generated.
#pragma once

#include <verilated.h>
#include <verilated_vcd_c.h>
#if VM_COVERAGE
#include <verilated_cov.h>
#endif

#include <array>
#include <deque>
#include <memory>

#include "rtl_models/verilated/ports.hpp"
#include "rtl_models/verilated/runtime.hpp"

#define WEFT_PORT_ADDRESS(name, width) &model.name,
/// PORTS is one of the lists in ports.hpp.
#define WEFT_PORT_FINDER(Model, PORTS) \
  [](Model& model) { return std::vector<void*>{PORTS(WEFT_PORT_ADDRESS, WEFT_PORT_ADDRESS)}; }
#define WEFT_NEW_RTL_MODULE(Model, PORTS) new weft::verilated::Module<Model>(WEFT_PORT_FINDER(Model, PORTS))

namespace weft::verilated {

class VcdWriter final : public VerilatedVcdFile {
 public:
  std::function<void(std::string_view)> receiver;

  bool open(const std::string& /*name*/) override { return true; }
  void close() override {}
  ssize_t write(const char* text, ssize_t size) override {
    receiver({text, static_cast<size_t>(size)});
    return size;
  }
};

/// Early versions of Verilator add one model at a time to a VCD. Later ones add all the models of a context at once.
template <class Context, class Model>
void trace_models(Context& context, const std::vector<Model*>& models, VerilatedVcdC& vcd) {
  if constexpr (requires { context.trace(&vcd, 0); }) {
    context.trace(&vcd, 0);
  } else if constexpr (requires { models[0]->trace(&vcd, 0); }) {
    for (Model* model : models) model->trace(&vcd, 0);
  }
}

template <class Model>
class Module final : public RtlModule {
 public:
  using PortFinder = std::vector<void*> (*)(Model&);
  /// It finds what evaluating the model touches, other than the model's own object.
  using MemoryFinder = RtlInstance::Memory (*)(const Model&);

  explicit Module(PortFinder find_ports, MemoryFinder find_memory = nullptr)
      : find_ports_(find_ports), find_memory_(find_memory) {
    for (VerilatedContext& context : contexts_) {
      // Otherwise each instance would start a thread.
      context.threads(1);
      context.traceEverOn(true);
    }
  }

  void configure(const RtlSettings& settings) override {
    std::vector<const char*> words{"weft"};
    for (const std::string& word : settings.plusargs) words.push_back(word.c_str());
    for (VerilatedContext& context : contexts_) {
      context.randReset(static_cast<int>(settings.power_up.kind));
      context.randSeed(settings.power_up.seed);
      context.commandArgs(static_cast<int>(words.size()), words.data());
    }
    set_printing(settings.prints);
  }

  RtlInstance& instantiate(const std::string& name, Traced traced) override {
    const bool is_in_vcd = VM_TRACE != 0 && traced == Traced::yes;
    VerilatedContext& context = contexts_[is_in_vcd ? kTraced : kUntraced];
    Verilated::threadContextp(&context);
    Instance& instance = instances_.emplace_back(context, *this, name);
    if (is_in_vcd) traced_.push_back(&instance.model);
    return instance;
  }

  void set_time(uint64_t cycle) override {
    for (VerilatedContext& context : contexts_) context.time(cycle);
  }

  bool is_traced() const override { return !traced_.empty(); }

  void start_vcd(std::function<void(std::string_view)> write) override {
    writer_.receiver = std::move(write);
    Verilated::threadContextp(&contexts_[kTraced]);
    vcd_ = std::make_unique<VerilatedVcdC>(&writer_);
#if VM_TRACE
    trace_models(contexts_[kTraced], traced_, *vcd_);
#endif
    vcd_->open("stream");
    vcd_->flush();
  }

  void dump_vcd(uint64_t cycle) override {
    vcd_->dump(cycle);
    vcd_->flush();
  }

  RtlStop finish() override {
    RtlStop first;
    for (Instance& instance : instances_) {
      const RtlStop stop = guarded(instance.context, [&] { instance.model.final(); });
      if (!first) first = stop;
    }
    return first;
  }

  void write_coverage([[maybe_unused]] const std::string& stem) override {
#if VM_COVERAGE
    const auto write = [](VerilatedContext& context, const std::string& file) {
      guarded(context, [&] { context.coveragep()->write(file.c_str()); });
    };
    if (traced_.size() < instances_.size()) write(contexts_[kUntraced], stem + ".dat");
    if (!traced_.empty()) write(contexts_[kTraced], stem + "-traced.dat");
#endif
  }

 private:
  static constexpr size_t kUntraced = 0;
  static constexpr size_t kTraced = 1;

  struct Instance final : RtlInstance {
    Instance(VerilatedContext& its_context, const Module& its_module, const std::string& name)
        : context(its_context), module(its_module), model(&context, name.c_str()) {}

    std::vector<void*> ports() override { return module.find_ports_(model); }
    RtlStop evaluate() override {
      return guarded(context, [this] { model.eval(); });
    }
    Memory memory() const override {
      if (module.find_memory_ == nullptr) return {};
      Memory found = module.find_memory_(model);
      // Most of the model's own object is references to its ports, which come after what it uses.
      const auto* first = reinterpret_cast<const std::byte*>(this);
      found.emplace_back(first, reinterpret_cast<const std::byte*>(&model) + sizeof(VerilatedModel) + sizeof(void*));
      return found;
    }

    VerilatedContext& context;
    const Module& module;
    Model model;
  };

  template <class Work>
  static RtlStop guarded(VerilatedContext& context, Work work) {
    Verilated::threadContextp(&context);
    try {
      work();
    } catch (const Fatal&) {
      // take_stop() has the cause.
    }
    return take_stop();
  }

  PortFinder find_ports_;
  MemoryFinder find_memory_;
  std::array<VerilatedContext, 2> contexts_;
  std::deque<Instance> instances_;
  std::vector<Model*> traced_;
  VcdWriter writer_;
  std::unique_ptr<VerilatedVcdC> vcd_;
};

}  // namespace weft::verilated
