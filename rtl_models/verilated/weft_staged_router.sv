// weft_router behind input registers, for simulation only.
//
// Whenever it is called, a Verilated model evaluates all the logic that depends on any input. Here
// each group of inputs passes through registers that take it when the group's strobe changes, so
// only the logic behind that group is evaluated. The clock may rise in the same call, and then
// samples the values from before it. The other ports are those of weft_router.
module weft_staged_router #(
    // The router has this many colors.
    parameter int Colors = 8
) (
    input logic clk_i,
    input logic rst_ni,

    // A change of this takes the configuration, the rewrites and the stalls.
    input logic take_setup_i,
    input logic [3:0] depth_i,
    input logic [3:0] latency_i,
    input logic [Colors*20-1:0] route_inputs_i,
    input logic [Colors*20-1:0] route_outputs_i,
    input logic [Colors*4-1:0] route_swap_i,
    input logic [Colors*2-1:0] route_last_i,
    input logic [Colors-1:0] route_ring_i,
    input logic [Colors*2-1:0] route_pop_i,
    input logic [Colors-1:0] filter_enable_i,
    input logic [Colors*2-1:0] filter_kind_i,
    input logic [Colors-1:0] filter_count_data_i,
    input logic [Colors-1:0] filter_count_control_i,
    input logic [Colors-1:0] filter_control_i,
    input logic [Colors*16-1:0] filter_min_i,
    input logic [Colors*16-1:0] filter_max_i,
    input logic [Colors*16-1:0] filter_limit_i,
    input logic [Colors*16-1:0] filter_limit2_i,
    input logic [Colors-1:0] load_i,
    input logic [Colors*2-1:0] load_position_i,
    input logic [Colors-1:0] load_filter_i,
    input logic [Colors*16-1:0] load_counter_i,
    input logic [Colors-1:0] close_i,
    input logic [Colors-1:0] reopen_i,
    input logic [5*Colors-1:0] in_stall_i,
    input logic [5*Colors-1:0] out_stall_i,

    // A change of this takes the first step of the links.
    input logic take_requests_i,
    input logic [5*Colors-1:0] in_request_i,
    input logic [Colors-1:0] in_flip_request_i,

    // A change of this takes the second step.
    input logic take_readies_i,
    input logic [5*Colors-1:0] out_ready_i,

    // A change of this takes the third step.
    input logic take_beats_i,
    input logic [4:0] in_valid_i,
    input logic in_flip_i,
    input logic [24:0] in_color_i,
    input logic [4:0] in_control_i,
    input logic [159:0] in_data_i,

    output logic [5*Colors-1:0] in_ready_o,
    output logic [5*Colors-1:0] out_request_o,
    output logic [4:0] out_valid_o,
    output logic [24:0] out_color_o,
    output logic [4:0] out_control_o,
    output logic [159:0] out_data_o,
    output logic [Colors*2-1:0] input_position_o,
    output logic [Colors*2-1:0] output_position_o,
    output logic [Colors-1:0] closed_o,
    output logic [Colors*4-1:0] fill_o,
    output logic [5*Colors-1:0] taken_o,
    output logic [Colors-1:0] teardown_o,
    output logic [Colors-1:0] collision_o,
    output logic [Colors-1:0] admit_o,
    output logic [Colors-1:0] flip_o,
    output logic [Colors-1:0] leave_o,
    output logic [Colors-1:0] drop_o
);
  logic [3:0] depth_q, latency_q;
  logic [Colors*20-1:0] route_inputs_q, route_outputs_q;
  logic [Colors*4-1:0] route_swap_q;
  logic [Colors*2-1:0] route_last_q, route_pop_q, filter_kind_q, load_position_q;
  logic [Colors-1:0] route_ring_q, filter_enable_q, filter_count_data_q, filter_count_control_q,
      filter_control_q, load_q, load_filter_q, close_q, reopen_q;
  logic [Colors*16-1:0] filter_min_q, filter_max_q, filter_limit_q, filter_limit2_q, load_counter_q;
  logic [5*Colors-1:0] in_stall_q, out_stall_q;
  always_ff @(posedge take_setup_i or negedge take_setup_i) begin
    depth_q <= depth_i;
    latency_q <= latency_i;
    route_inputs_q <= route_inputs_i;
    route_outputs_q <= route_outputs_i;
    route_swap_q <= route_swap_i;
    route_last_q <= route_last_i;
    route_ring_q <= route_ring_i;
    route_pop_q <= route_pop_i;
    filter_enable_q <= filter_enable_i;
    filter_kind_q <= filter_kind_i;
    filter_count_data_q <= filter_count_data_i;
    filter_count_control_q <= filter_count_control_i;
    filter_control_q <= filter_control_i;
    filter_min_q <= filter_min_i;
    filter_max_q <= filter_max_i;
    filter_limit_q <= filter_limit_i;
    filter_limit2_q <= filter_limit2_i;
    load_q <= load_i;
    load_position_q <= load_position_i;
    load_filter_q <= load_filter_i;
    load_counter_q <= load_counter_i;
    close_q <= close_i;
    reopen_q <= reopen_i;
    in_stall_q <= in_stall_i;
    out_stall_q <= out_stall_i;
  end

  logic [5*Colors-1:0] in_request_q;
  logic [Colors-1:0] in_flip_request_q;
  always_ff @(posedge take_requests_i or negedge take_requests_i) begin
    in_request_q <= in_request_i;
    in_flip_request_q <= in_flip_request_i;
  end

  logic [5*Colors-1:0] out_ready_q;
  always_ff @(posedge take_readies_i or negedge take_readies_i) begin
    out_ready_q <= out_ready_i;
  end

  logic [4:0] in_valid_q, in_control_q;
  logic in_flip_q;
  logic [24:0] in_color_q;
  logic [159:0] in_data_q;
  always_ff @(posedge take_beats_i or negedge take_beats_i) begin
    in_valid_q <= in_valid_i;
    in_flip_q <= in_flip_i;
    in_color_q <= in_color_i;
    in_control_q <= in_control_i;
    in_data_q <= in_data_i;
  end

  weft_router #(
      .Colors(Colors)
  ) u_router (
      .depth_i(depth_q),
      .latency_i(latency_q),
      .route_inputs_i(route_inputs_q),
      .route_outputs_i(route_outputs_q),
      .route_swap_i(route_swap_q),
      .route_last_i(route_last_q),
      .route_ring_i(route_ring_q),
      .route_pop_i(route_pop_q),
      .filter_enable_i(filter_enable_q),
      .filter_kind_i(filter_kind_q),
      .filter_count_data_i(filter_count_data_q),
      .filter_count_control_i(filter_count_control_q),
      .filter_control_i(filter_control_q),
      .filter_min_i(filter_min_q),
      .filter_max_i(filter_max_q),
      .filter_limit_i(filter_limit_q),
      .filter_limit2_i(filter_limit2_q),
      .load_i(load_q),
      .load_position_i(load_position_q),
      .load_filter_i(load_filter_q),
      .load_counter_i(load_counter_q),
      .close_i(close_q),
      .reopen_i(reopen_q),
      .in_stall_i(in_stall_q),
      .out_stall_i(out_stall_q),
      .in_request_i(in_request_q),
      .in_flip_request_i(in_flip_request_q),
      .out_ready_i(out_ready_q),
      .in_valid_i(in_valid_q),
      .in_flip_i(in_flip_q),
      .in_color_i(in_color_q),
      .in_control_i(in_control_q),
      .in_data_i(in_data_q),
      .*
  );
endmodule
