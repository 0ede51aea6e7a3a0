// The ports of the modules that Weft drives, as IN(name, width) and OUT(name, width). The manual says what they mean.
// The widths of a router and a tile follow from a FabricShape called `shape`.
#pragma once

// clang-format off
#define WEFT_SWITCH_PORTS(IN, OUT) \
  IN(clk_i, 1) IN(rst_ni, 1) \
  IN(last_i, 2) IN(ring_i, 1) IN(pop_i, 2) IN(load_i, 1) IN(load_position_i, 2) \
  IN(admit_i, 1) IN(admit_opcode_i, 2) IN(flip_i, 1) IN(head_word_i, 32) IN(leave_i, 1) \
  OUT(input_position_o, 2) OUT(output_position_o, 2) OUT(leaving_word_o, 32) OUT(filtered_o, 1)

#define WEFT_QUEUE_PORTS(IN, OUT) \
  IN(clk_i, 1) IN(rst_ni, 1) IN(depth_i, 5) IN(latency_i, 5) \
  IN(in_valid_i, 1) OUT(in_ready_o, 1) IN(in_kind_i, 2) IN(in_color_i, 5) IN(in_data_i, 32) \
  OUT(out_valid_o, 1) IN(out_ready_i, 1) OUT(out_kind_o, 2) OUT(out_color_o, 5) OUT(out_data_o, 32) \
  OUT(fill_o, 5)

#define WEFT_ROUTER_PORTS(IN, OUT) \
  IN(clk_i, 1) IN(rst_ni, 1) IN(depth_i, 4) IN(latency_i, 4) \
  IN(route_inputs_i, shape.per_position(5)) IN(route_outputs_i, shape.per_position(5)) \
  IN(route_swap_i, shape.per_position(1)) \
  IN(route_last_i, shape.per_color(shape.position_bits())) IN(route_ring_i, shape.colors) \
  IN(route_pop_i, shape.per_color(2)) \
  IN(filter_enable_i, shape.colors) IN(filter_kind_i, shape.per_color(2)) \
  IN(filter_count_data_i, shape.colors) IN(filter_count_control_i, shape.colors) IN(filter_control_i, shape.colors) \
  IN(filter_min_i, shape.per_color(16)) IN(filter_max_i, shape.per_color(16)) \
  IN(filter_limit_i, shape.per_color(16)) IN(filter_limit2_i, shape.per_color(16)) \
  IN(load_i, shape.colors) IN(load_position_i, shape.per_color(shape.position_bits())) \
  IN(load_filter_i, shape.colors) IN(load_counter_i, shape.per_color(16)) \
  IN(close_i, shape.colors) IN(reopen_i, shape.colors) \
  IN(in_request_i, shape.per_color(5)) IN(in_flip_request_i, shape.colors) \
  IN(in_stall_i, shape.per_color(5)) OUT(in_ready_o, shape.per_color(5)) \
  IN(in_valid_i, 5) IN(in_flip_i, 1) IN(in_color_i, 25) IN(in_control_i, 5) IN(in_data_i, 160) \
  IN(out_stall_i, shape.per_color(5)) OUT(out_request_o, shape.per_color(5)) IN(out_ready_i, shape.per_color(5)) \
  OUT(out_valid_o, 5) OUT(out_color_o, 25) OUT(out_control_o, 5) OUT(out_data_o, 160) \
  OUT(input_position_o, shape.per_color(shape.position_bits())) \
  OUT(output_position_o, shape.per_color(shape.position_bits())) OUT(closed_o, shape.colors) \
  OUT(fill_o, shape.per_color(4)) OUT(taken_o, shape.per_color(5)) \
  OUT(teardown_o, shape.colors) OUT(collision_o, shape.colors) OUT(admit_o, shape.colors) \
  OUT(flip_o, shape.colors) OUT(leave_o, shape.colors) OUT(drop_o, shape.colors)

// weft_router has these too if it is verilated with WEFT_RULES_AS_INPUTS.
#define WEFT_RULE_PORTS(IN, OUT) \
  IN(flip_moves_output_i, 1) IN(pop_in_last_position_i, 1) IN(reset_to_start_i, 1) \
  IN(slow_inputs_i, 4) IN(slow_latency_i, 4)
#define WEFT_GENERAL_ROUTER_PORTS(IN, OUT) WEFT_ROUTER_PORTS(IN, OUT) WEFT_RULE_PORTS(IN, OUT)

// weft_staged_router has a strobe for each group of inputs.
#define WEFT_STAGED_ROUTER_PORTS(IN, OUT) WEFT_ROUTER_PORTS(IN, OUT) \
  IN(take_setup_i, 1) IN(take_requests_i, 1) IN(take_readies_i, 1) IN(take_beats_i, 1)

#define WEFT_ALLOCATOR_PORTS(IN, OUT) \
  IN(clk_i, 1) IN(rst_ni, 1) IN(request_i, 128) IN(target_i, 384) IN(enable_i, 8) OUT(grant_o, 128)

#define WEFT_ARBITER_PORTS(IN, OUT) \
  IN(clk_i, 1) IN(rst_ni, 1) IN(request_i, 24) IN(used_i, 1) OUT(valid_o, 1) OUT(grant_o, 24) OUT(index_o, 5)

#define WEFT_TILE_PORTS(IN, OUT) \
  IN(clk_i, 1) IN(rst_ni, 1) \
  IN(psel_i, 1) IN(penable_i, 1) IN(pwrite_i, 1) IN(paddr_i, shape.address_bits()) IN(pwdata_i, 32) \
  OUT(prdata_o, 32) OUT(pready_o, 1) OUT(pslverr_o, 1) \
  IN(in_request_i, shape.per_color(4)) OUT(in_ready_o, shape.per_color(4)) IN(in_valid_i, 4) \
  IN(in_control_i, 4) IN(in_color_i, 20) IN(in_data_i, 128) \
  OUT(out_request_o, shape.per_color(4)) IN(out_ready_i, shape.per_color(4)) \
  OUT(out_valid_o, 4) OUT(out_control_o, 4) OUT(out_color_o, 20) OUT(out_data_o, 128) \
  OUT(receive_valid_o, 8) IN(receive_ready_i, 8) \
  OUT(receive_control_o, 8) OUT(receive_color_o, 40) OUT(receive_data_o, 256) \
  IN(send_valid_i, 8) OUT(send_ready_o, 8) \
  IN(send_kind_i, 16) IN(send_color_i, 40) IN(send_data_i, 256) IN(send_latency_i, 40) \
  OUT(teardown_o, shape.colors) IN(flush_i, 16) IN(flush_exit_i, 16) OUT(drained_o, 16) \
  IN(rewrite_kind_i, 3) IN(rewrite_color_i, shape.rewrite_color_bits()) IN(rewrite_data_i, shape.rewrite_bits()) \
  IN(in_stall_i, shape.per_color(5)) IN(out_stall_i, shape.per_color(5)) IN(inject_stall_i, 8) \
  OUT(input_position_o, shape.per_color(shape.position_bits())) \
  OUT(output_position_o, shape.per_color(shape.position_bits())) OUT(closed_o, shape.colors) \
  OUT(fill_o, shape.per_color(4)) OUT(taken_o, shape.per_color(5)) \
  OUT(collision_o, shape.colors) OUT(admit_o, shape.colors) OUT(flip_o, shape.colors) \
  OUT(leave_o, shape.colors) OUT(drop_o, shape.colors) \
  OUT(up_request_o, shape.colors) OUT(up_flip_request_o, shape.colors) OUT(up_ready_o, shape.colors) \
  OUT(up_valid_o, 1) OUT(up_kind_o, 2) OUT(up_color_o, 5) OUT(up_data_o, 32) \
  OUT(down_request_o, shape.colors) OUT(down_ready_o, shape.colors) \
  OUT(down_valid_o, 1) OUT(down_control_o, 1) OUT(down_color_o, 5) OUT(down_data_o, 32) \
  OUT(inject_o, 8) OUT(deliver_o, 8) OUT(input_fill_o, 40) OUT(output_fill_o, 40)

#define WEFT_CORE_PORTS(IN, OUT) \
  IN(clk_i, 1) IN(rst_ni, 1) IN(x_i, 16) IN(y_i, 16) \
  IN(receive_valid_i, 8) OUT(receive_ready_o, 8) \
  IN(receive_control_i, 8) IN(receive_color_i, 40) IN(receive_data_i, 256) \
  OUT(send_valid_o, 8) IN(send_ready_i, 8) \
  OUT(send_kind_o, 16) OUT(send_color_o, 40) OUT(send_data_o, 256) OUT(send_latency_o, 40) \
  IN(teardown_i, 24) OUT(flush_o, 16) OUT(flush_exit_o, 16) IN(drained_i, 16) \
  OUT(rewrite_kind_o, 3) OUT(rewrite_color_o, 5) OUT(rewrite_data_o, 96) \
  OUT(memory_address_o, 16) IN(memory_read_data_i, 32) OUT(memory_write_o, 2) OUT(memory_write_data_o, 32) \
  OUT(busy_o, 1)

#define WEFT_PACKET_ROUTER_PORTS(IN, OUT) \
  IN(clk_i, 1) IN(rst_ni, 1) IN(x_i, 8) IN(y_i, 8) IN(width_i, 8) IN(height_i, 8) IN(torus_i, 1) \
  IN(vcs_i, 3) IN(depth_i, 5) IN(switching_i, 2) IN(pipelined_i, 1) IN(header_i, 5) \
  IN(routing_i, 2) IN(forbidden_i, 32) \
  IN(in_valid_i, 5) IN(in_vc_i, 10) IN(in_head_i, 5) IN(in_tail_i, 5) \
  IN(in_x_i, 40) IN(in_y_i, 40) IN(in_flits_i, 80) IN(in_data_i, 160) OUT(in_credit_o, 5) OUT(in_credit_vc_o, 10) \
  OUT(out_valid_o, 5) OUT(out_vc_o, 10) OUT(out_head_o, 5) OUT(out_tail_o, 5) \
  OUT(out_x_o, 40) OUT(out_y_o, 40) OUT(out_flits_o, 80) OUT(out_data_o, 160) \
  IN(out_credit_i, 5) IN(out_credit_vc_i, 10) \
  IN(enable_i, 5) OUT(waiting_o, 20) OUT(sending_o, 20) OUT(target_port_o, 60) OUT(target_vc_o, 40)
// clang-format on
