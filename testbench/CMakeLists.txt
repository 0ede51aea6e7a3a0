find_package(GTest REQUIRED)
include(GoogleTest)
# The system's Python is the one with the packages of scripts/packages.txt.
find_program(WEFT_PYTHON python3 HINTS /usr/bin REQUIRED)
# The product has one optimization level. The code of the tests needs none, and builds much sooner without.
add_compile_options(-O0)

weft_library(test_support)
weft_sources(weft_test_support support support feature_coverage.cpp main.cpp paths.cpp program.cpp recording.cpp)
target_link_libraries(weft_test_support PUBLIC weft::model GTest::gtest GTest::gmock nlohmann_json::nlohmann_json
                                        PRIVATE weft::process weft::systemc)
set_property(SOURCE support/paths.cpp PROPERTY COMPILE_DEFINITIONS
             WEFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}" WEFT_BINARY_DIR="${PROJECT_BINARY_DIR}")

# weft_suite(NAME FOLDER SOURCES FILE... [LINK LIBRARY...]) builds test_NAME. CTest gives each test a process of its
# own, because SystemC elaborates only once in each.
function(weft_suite name folder)
  cmake_parse_arguments(PARSE_ARGV 2 suite "" "" "SOURCES;LINK")
  list(TRANSFORM suite_SOURCES PREPEND ${folder}/)
  add_executable(test_${name} ${suite_SOURCES})
  target_link_libraries(test_${name} PRIVATE weft::test_support ${suite_LINK})
  weft_warnings(test_${name})
  gtest_discover_tests(test_${name} TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)
endfunction()

weft_suite(design tlm/design SOURCES rules_test.cpp LINK weft::model)
weft_suite(core tlm/pe SOURCES banks_test.cpp core_test.cpp parts_test.cpp LINK weft::loader weft::engine)
weft_suite(fabric tlm/engine SOURCES engine_test.cpp pipeline_disturbance_test.cpp pipeline_test.cpp
  recording_test.cpp run_ahead_test.cpp streaming_scenario.cpp thread_watch_test.cpp tile_arena_test.cpp
  timing_test.cpp what_if_test.cpp work_shares_test.cpp LINK weft::frontend)
weft_suite(network tlm/network SOURCES packets_test.cpp what_if_test.cpp LINK weft::frontend)
weft_suite(sockets tlm/systemc SOURCES block_module_test.cpp sockets_test.cpp LINK weft::frontend)
weft_suite(systemc rtl_models/systemc SOURCES signal_mesh_test.cpp signal_view_test.cpp LINK weft::frontend)
weft_suite(adapters rtl_models/adapters SOURCES link_adapters_test.cpp LINK weft::loader weft::adapters)
weft_suite(cosim rtl_models/cosim SOURCES crosscheck_command_test.cpp quick_builds_test.cpp rtl_view_test.cpp
  sign_off_test.cpp tiling_test.cpp LINK weft::frontend)
add_dependencies(test_cosim weft)
weft_suite(text sim/frontend/text SOURCES output_file_test.cpp parsers_test.cpp LINK weft::report)
weft_suite(kernel sim/frontend/tungsten SOURCES costs_test.cpp errors_test.cpp forms_test.cpp functions_test.cpp
  language_test.cpp random_program_test.cpp LINK weft::loader weft::engine)
weft_suite(csl sim/frontend/csl SOURCES arithmetic_test.cpp config_test.cpp descriptors_test.cpp edge_cases_test.cpp
  errors_test.cpp language_test.cpp locals_test.cpp registers_test.cpp storage_test.cpp timing_test.cpp
  wavelets_test.cpp LINK weft::loader weft::engine)
weft_suite(paint sim/frontend/paint SOURCES errors_test.cpp layout_test.cpp LINK weft::loader weft::engine)
weft_suite(csl_library sim/frontend/csl/library SOURCES collectives_test.cpp message_passing_test.cpp output_test.cpp
  tally_test.cpp utilities_test.cpp LINK weft::loader weft::engine)
weft_suite(scenario sim/frontend/yaml SOURCES examples_test.cpp files_test.cpp keys_test.cpp loader_test.cpp
  regions_test.cpp traces_test.cpp LINK weft::loader)
target_compile_definitions(test_scenario PRIVATE WEFT_PYTHON="${WEFT_PYTHON}")
add_dependencies(test_scenario weft)
add_subdirectory(configs)
weft_suite(check sim/verify/check SOURCES check_test.cpp LINK weft::loader)
weft_suite(flip_check sim/verify/flip_check SOURCES flip_check_test.cpp LINK weft::frontend)
weft_suite(random sim/verify/random SOURCES random_test.cpp LINK weft::frontend)
weft_suite(prove sim/verify/prove SOURCES csl_proof_test.cpp prove_test.cpp racy_scenario.cpp random_csl.cpp
  random_exchange.cpp scale_test.cpp search_test.cpp verdicts_test.cpp sizes/every_size_test.cpp sizes/random_row.cpp
  LINK weft::frontend)
add_dependencies(test_prove weft)
weft_suite(trace sim/output/trace SOURCES fabric_counts_test.cpp measure_test.cpp trace_test.cpp
  LINK weft::frontend)
weft_suite(report sim/output/text SOURCES report_test.cpp LINK weft::report weft::engine)
weft_suite(spread sim/spread SOURCES run_ranks_test.cpp spread_test.cpp ../verify/prove/random_csl.cpp
  LINK weft::frontend)
add_dependencies(test_spread weft)
weft_suite(sweep sim/sweep SOURCES axis_test.cpp sweep_test.cpp LINK weft::sweep)
weft_suite(cli sim/cli SOURCES commands_test.cpp expect_test.cpp export_command_test.cpp formal_command_test.cpp
  packet_commands_test.cpp resources_test.cpp sweep_command_test.cpp)
add_dependencies(test_cli weft)

# scripts/test-install builds it as the project of its own that it is.
add_executable(embed ${PROJECT_SOURCE_DIR}/examples/embed/main.cpp)
target_link_libraries(embed PRIVATE weft::weft)
weft_warnings(embed)
add_test(NAME examples.embed COMMAND embed ${PROJECT_SOURCE_DIR}/examples/embed/accelerator.yaml)
set_tests_properties(examples.embed PROPERTIES PASS_REGULAR_EXPRESSION "sum 10 .*sum 30 .*sum 60 .*sum 100 .*: pass after")

add_executable(blocks ${PROJECT_SOURCE_DIR}/examples/blocks/main.cpp)
target_link_libraries(blocks PRIVATE weft::weft)
weft_warnings(blocks)
add_test(NAME examples.blocks COMMAND blocks ${PROJECT_SOURCE_DIR}/examples/blocks/snake.yaml)

add_subdirectory(include)
add_subdirectory(formal)
add_subdirectory(fuzz)
add_subdirectory(project)
if(WEFT_PYTHON_MODULE)
  add_subdirectory(python)
endif()
add_subdirectory(sim/output/trace)
add_subdirectory(rtl_models/verilog)
add_subdirectory(rtl_models/dpi)
