// weft_queue with a clock that falls by itself, for simulation only.
//
// Each change of clk_i is a whole period, so a cycle takes one call of the Verilated model in place
// of two. The other ports are those of weft_queue.
module weft_stepped_queue (
    input logic clk_i,
    input logic rst_ni,
    input logic [4:0] depth_i,
    input logic [4:0] latency_i,
    input logic in_valid_i,
    output logic in_ready_o,
    input logic [1:0] in_kind_i,
    input logic [4:0] in_color_i,
    input logic [31:0] in_data_i,
    output logic out_valid_o,
    input logic out_ready_i,
    output logic [1:0] out_kind_o,
    output logic [4:0] out_color_o,
    output logic [31:0] out_data_o,
    output logic [4:0] fill_o
);
  logic pulse;
  logic followed_q = 1'b0;
  assign pulse = clk_i != followed_q;
  always_ff @(posedge pulse) followed_q <= clk_i;

  weft_queue u_queue (
      .clk_i(pulse),
      .*
  );
endmodule
