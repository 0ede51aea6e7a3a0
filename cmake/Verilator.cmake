# Defines weft::verilated: Weft's own RTL and Verilator's runtime, which is compiled once for all modules.
find_program(WEFT_VERILATOR verilator REQUIRED)
execute_process(COMMAND ${WEFT_VERILATOR} --getenv VERILATOR_ROOT OUTPUT_VARIABLE VERILATOR_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(Threads REQUIRED)

set(verilated ${CMAKE_CURRENT_BINARY_DIR}/verilated)
file(GLOB verilog CONFIGURE_DEPENDS verilog/*.sv verilated/*.sv)
set(models router switch queue allocator)
foreach(model IN LISTS models)
  set(source_of_${model} --trace verilog/weft_${model}.sv)
endforeach()
# One more router serves the chips that the default parameters do not.
list(APPEND models general)
set(source_of_general --trace -GColors=32 -GPositions=8 -DWEFT_CHIP_PARAMETERS -DWEFT_RULES_AS_INPUTS
                      verilog/weft_router.sv)
# These are built for speed, and serve the runs that trace no RTL.
set(quick --flatten -fdfg --output-split-cfuncs 0)
foreach(colors 2 4 8 16)
  list(APPEND models staged${colors})
  set(source_of_staged${colors} ${quick} -GColors=${colors} verilated/weft_staged_router.sv)
endforeach()
list(APPEND models stepped)
set(source_of_stepped ${quick} verilated/weft_stepped_queue.sv)
set(commands "")
if(NOT WEFT_WERROR)
  set(leniency -Wno-fatal)
endif()
foreach(model IN LISTS models)
  list(APPEND commands COMMAND ${WEFT_VERILATOR} -f verilated/flags.f ${leniency} -y verilog
                               --Mdir ${verilated} --prefix Vweft_${model} verilog/weft_pkg.sv ${source_of_${model}})
  list(APPEND headers ${verilated}/Vweft_${model}.h)
  list(APPEND fast ${verilated}/Vweft_${model}_fast.cxx)
  list(APPEND slow ${verilated}/Vweft_${model}_slow.cxx)
endforeach()

# Each of Verilator's many files parses its headers anew, so a model's are compiled as two.
add_custom_command(
  OUTPUT ${fast} ${slow} ${headers}
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${verilated}
  ${commands}
  COMMAND ${CMAKE_COMMAND} -D folder=${verilated} -P ${CMAKE_CURRENT_LIST_DIR}/JoinVerilated.cmake
  DEPENDS ${verilog} verilated/flags.f ${CMAKE_CURRENT_LIST_DIR}/JoinVerilated.cmake
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Verilating the RTL"
  VERBATIM)

add_library(weft_verilated STATIC ${fast} ${slow} verilated/runtime.cpp)
add_library(weft::verilated ALIAS weft_verilated)
set_target_properties(weft_verilated PROPERTIES UNITY_BUILD OFF)
target_include_directories(weft_verilated SYSTEM PUBLIC ${verilated} ${VERILATOR_ROOT}/include
                                                        ${VERILATOR_ROOT}/include/vltstd)
target_include_directories(weft_verilated PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(weft_verilated PUBLIC VM_TRACE=1 VL_TIME_CONTEXT)
# These generated files run once, when a model is made, and Verilator's own build does not optimize them either.
set_property(SOURCE ${slow} PROPERTY COMPILE_OPTIONS -O0)
target_link_libraries(weft_verilated PUBLIC Threads::Threads atomic)
