// The samplers that every part of the renderer shares.

var clamp_sampler: sampler;
var repeat_sampler: sampler;
var shadow_sampler: sampler_comparison;
