// What the stages of an MSM share. An entry is the index of a point and a sign, or NONE.
#pragma once

#include "launch.cuh"

constexpr u32 WARP = 32;
constexpr u32 ALL_LANES = ~0u;
constexpr u32 NONE = ~0u;
constexpr u32 NEGATIVE = 1u << 31;
