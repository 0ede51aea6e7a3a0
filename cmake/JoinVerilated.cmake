# A script. For each model in `folder`, writes MODEL_fast.cxx, which includes what Verilator has generated to run each
# cycle, and MODEL_slow.cxx, which includes the rest. Verilator does not allow two models in one unit.
file(GLOB sources RELATIVE ${folder} ${folder}/*.cpp)
foreach(source IN LISTS sources)
  string(REGEX MATCH "^Vweft_[a-z0-9]+" model ${source})
  if(source MATCHES "__(Slow|Syms|Trace)")
    file(APPEND ${folder}/${model}_slow.cxx "#include \"${source}\"\n")
  else()
    file(APPEND ${folder}/${model}_fast.cxx "#include \"${source}\"\n")
  endif()
endforeach()
