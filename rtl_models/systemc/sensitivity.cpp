#include "rtl_models/systemc/sensitivity.hpp"

#include <sysc/kernel/sc_spawn.h>

namespace weft {

void Sensitivity::listen(const sc_core::sc_interface& signal, Causes causes) {
  const auto* list = dynamic_cast<const ListenerList*>(&signal);
  if (list != nullptr && list->add(*this, causes)) return;
  // Any other signal needs a process that passes its event on.
  sc_core::sc_spawn_options options;
  options.spawn_method();
  options.dont_initialize();
  options.set_sensitivity(&signal.default_event());
  const auto pass_on = [this, causes] {
    if (causes_ == 0) event_.notify();
    hold(causes);
  };
  sc_core::sc_spawn(pass_on, sc_core::sc_gen_unique_name("listen"), &options);
}

}  // namespace weft
