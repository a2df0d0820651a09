// Grumpkin's two fields.
#pragma once

#include "residue.cuh"

using BaseModulus = Bn254Modulus;

struct ScalarModulus {
  static constexpr Limbs VALUE = {{0xd87cfd47, 0x3c208c16, 0x6871ca8d, 0x97816a91, 0x8181585d,
                                   0xb85045b6, 0xe131a029, 0x30644e72}};
};

using Base = Residue<BaseModulus>;
using Scalar = Residue<ScalarModulus>;
