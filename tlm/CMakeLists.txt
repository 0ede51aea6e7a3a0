# What every view shares: the design, the rules and the core. No SystemC.
# It also holds the definitions of design/explain.hpp, so that whoever runs a view learns why a run is stuck.
weft_library(model)
weft_sources(weft_model design design arch.cpp config_registers.cpp control_word.cpp design.cpp final_state.cpp
  geometry.cpp journal.cpp machine_state.cpp open_receives.cpp probe.cpp program.cpp route.cpp route_edit.cpp rule.cpp
  stalls.cpp terms.cpp tiling.cpp value.cpp violation_text.cpp)
weft_sources(weft_model pe pe banks.cpp core.cpp core_actions.cpp core_calls.cpp core_config.cpp core_dispatch.cpp
  core_hazards.cpp core_memory.cpp core_messages.cpp core_vectors.cpp executor.cpp lane.cpp locals.cpp queue.cpp
  router.cpp stream_io.cpp switch.cpp tile.cpp tile_io.cpp tile_layout.cpp)
weft_sources(weft_model design host call_actions.cpp call_check.cpp host.cpp host_share.cpp print_log.cpp ranks.cpp
  run_log.cpp)
weft_sources(weft_model network network/model backlog.cpp message_runtime.cpp meter.cpp network.cpp routing.cpp
  statistics.cpp terminals.cpp termination.cpp topology.cpp traffic_generator.cpp traffic_pattern.cpp watchdog.cpp)
weft_sources(weft_model network network/model/routing algorithms.cpp buffer_pool.cpp chaos.cpp dimension_order.cpp
  dimension_reversal.cpp double_y.cpp duato.cpp planar_adaptive.cpp shortest.cpp shortest_ways.cpp table.cpp
  turn_model.cpp up_down.cpp)
weft_sources(weft_model design ${PROJECT_SOURCE_DIR}/sim/verify/explain/waits blocked_tasks.cpp deadlock.cpp
  host_waits.cpp packet_waits.cpp wait_trace.cpp)
target_link_libraries(weft_model PUBLIC fmt::fmt Boost::headers)
# From fmt 12 on, fmt/core.h declares fmt::format only with this.
target_compile_definitions(weft_model PUBLIC FMT_DEPRECATED_HEAVY_CORE)

# The tuned path. Each inner loop is a unit of its own, so that what the compiler inlines there depends on nothing else.
find_package(OpenMP REQUIRED COMPONENTS CXX)
weft_library(engine)
weft_sources(weft_engine engine engine agenda.cpp block_run.cpp element_code.cpp engine.cpp engine_block.cpp
  fabric.cpp input_arbiter.cpp links.cpp tile_arena.cpp)
weft_sources(weft_engine worker engine worker.cpp)
weft_sources(weft_engine ahead engine/ahead checkpoint.cpp contiguous_vector.cpp flow_routines.cpp fusion.cpp
  local_code.cpp local_interpreter.cpp operation_routines.cpp run_ahead.cpp vector_columns.cpp vector_time.cpp)
weft_sources(weft_engine loops engine/ahead/loops data_flow.cpp recorder.cpp recording.cpp recordings.cpp)
weft_sources(weft_engine pipelines engine/pipelines pipeline.cpp pipelines.cpp stages.cpp timetable.cpp)
weft_sources(weft_engine column_math engine/ahead column_math.cpp)
weft_sources(weft_engine engine_cycle network/engine engine_cycle.cpp)
weft_sources(weft_engine engine network/engine packet_engine.cpp)
target_link_libraries(weft_engine PUBLIC weft::model PRIVATE OpenMP::OpenMP_CXX)

weft_library(sockets)
weft_sources(weft_sockets systemc systemc block_module.cpp edge_sockets.cpp link_sockets.cpp memory_map.cpp
  mesh_controller.cpp mesh_module.cpp stop_report.cpp time_keeper.cpp wavelet_socket.cpp)
target_link_libraries(weft_sockets PUBLIC weft::engine weft::systemc)
