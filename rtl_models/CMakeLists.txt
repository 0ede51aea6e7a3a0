# The signal view does not link the engine: it is a second implementation of the fabric.
weft_library(signal)
weft_sources(weft_signal systemc systemc bench_clock.cpp bundle.cpp clock_gate.cpp clocked.cpp color_registers.cpp
  edges.cpp object_pool.cpp packed.cpp parts.cpp ramps.cpp router_monitor.cpp router_wires.cpp
  sensitivity.cpp signal_bench.cpp signal_block.cpp signal_core.cpp signal_mesh.cpp signal_router.cpp signal_tile.cpp
  stagger.cpp tile_array.cpp wires.cpp working_set.cpp)
weft_sources(weft_signal systemc systemc/network allocator.cpp packet_node.cpp packet_router.cpp packet_wires.cpp signal_allocator.cpp
  signal_network.cpp)
target_link_libraries(weft_signal PUBLIC weft::model weft::systemc)

weft_library(adapters)
weft_sources(weft_adapters adapters adapters link_adapters.cpp)
target_link_libraries(weft_adapters PUBLIC weft::signal weft::sockets)

if(NOT WEFT_PROGRAM)
  return()
endif()

# The parts in plain C++, behind the ports of their modules. They need only the model's headers.
weft_library(reference)
weft_sources(weft_reference reference reference pin_model.cpp pins.cpp router_model.cpp tile_model.cpp
  tile_registers.cpp packet_router_model.cpp packet_router_settings.cpp)

include(${PROJECT_SOURCE_DIR}/cmake/Verilator.cmake)
weft_library(cosim)
weft_sources(weft_cosim cosim cosim built_in_rtl.cpp chip_parameters.cpp color_map.cpp crosscheck.cpp difference.cpp
  final_memory.cpp input_pins.cpp lockstep.cpp queue_watch.cpp quick_router.cpp router_outputs.cpp rtl_bench.cpp
  rtl_cell.cpp rtl_core.cpp rtl_packet_router.cpp rtl_parts.cpp rtl_router.cpp rtl_tile.cpp rtl_tracer.cpp scoreboard.cpp
  stepped_mesh.cpp switch_coverage.cpp tile_pins.cpp transactions.cpp view_pair.cpp)
target_link_libraries(weft_cosim PUBLIC weft::reference weft::signal weft::sockets PRIVATE weft::verilated)

add_subdirectory(dpi)
