// Uses every extension, and exits with code 1 unless the results fit together.
// It reveals the SHA-256 state after the one block of "abc".

#include "openvm.h"

// The upper bits of funct7 are the place of a modulus or a curve in tour.toml.
#define BIGINT(operation, ...) INTRINSIC(CUSTOM_0, 5, operation, __VA_ARGS__)
#define MODULAR(place, operation, ...) \
  INTRINSIC(CUSTOM_1, 0, 8 * place + operation, __VA_ARGS__)
#define CURVE(operation, ...) INTRINSIC(CUSTOM_1, 1, operation, __VA_ARGS__)
#define FP2(operation, ...) INTRINSIC(CUSTOM_1, 2, operation, __VA_ARGS__)

// The number of the register rs2 says which chip a setup is for.
#define SET_UP(funct3, funct7, chip, modulus)                           \
  __asm__ volatile(".insn r 0x2b, %0, %1, %2, %3, " #chip               \
                   :                                                    \
                   : "i"(funct3), "i"(funct7), "r"(spare), "r"(modulus) \
                   : "memory")

// A comparison, and its setup, write to rd and do not take it for a pointer.
#define COMPARE(funct7, first, rs2, ...)                      \
  ({                                                          \
    uint32_t equal;                                           \
    __asm__ volatile(".insn r 0x2b, 0, %1, %0, %2, " rs2      \
                     : "=r"(equal)                            \
                     : "i"(funct7), "r"(first), ##__VA_ARGS__ \
                     : "memory");                             \
    equal;                                                    \
  })
#define ARE_EQUAL(place, x, y) COMPARE(8 * place + 4, x, "%3", "r"(y))

enum { ADD, SUBTRACT, MULTIPLY, DIVIDE, HINT_NON_SQUARE = 6, HINT_ROOT };
enum { XOR = 2, SHIFT_LEFT = 5, SHIFT_RIGHT, IS_LESS = 9, PRODUCT };
enum { ADD_POINTS, DOUBLE_POINT, SET_UP_CURVE };

// Numbers are little-endian. The zeros after this one are the curve's a.
static const uint32_t BN254[16] = {0xd87cfd47, 0x3c208c16, 0x6871ca8d,
                                   0x97816a91, 0x8181585d, 0xb85045b6,
                                   0xe131a029, 0x30644e72};
static const uint32_t BLS12_381[12] = {
    0xffffaaab, 0xb9feffff, 0xb153ffff, 0x1eabfffe, 0xf6b0f624, 0x6730d2a0,
    0xf38512bf, 0x64774b84, 0x434bacd7, 0x4b1ba7b6, 0x397fe69a, 0x1a0111ea};
static const uint32_t G1[16] = {1, [8] = 2};
static const uint32_t G2[32] = {
    0xd992f6ed, 0x46debd5c, 0xf75edadd, 0x674322d4, 0x5e5c4479, 0x426a0066,
    0x121f1e76, 0x1800deef, 0xaef312c2, 0x97e485b7, 0x35a9e712, 0xf1aa4933,
    0x31fb5d25, 0x7260bfb7, 0x920d483a, 0x198e9393, 0x66fa7daa, 0x4ce6cc01,
    0x0c43d37b, 0xe3d1e769, 0x8dcb408f, 0x4aab7180, 0xdb8c6deb, 0x12c85ea5,
    0xd122975b, 0x55acdadc, 0x70b38ef3, 0xbc4b3133, 0x690c3395, 0xec9e99ad,
    0x585ff075, 0x090689d0};

static const uint32_t X[16] = {7, 0x12345678, [8] = 3}, Y[16] = {40, [8] = 5};
static uint32_t a[16], b[16], c[16], spare[50];

static void require(uint32_t condition) {
  if (!condition) TERMINATE(1);
}

// In their first 256 bits.
static void require_equal(const uint32_t *x, const uint32_t *y) {
  __asm__ goto(".insn b 0x0b, 6, %0, %1, %l2"
               :
               : "r"(x), "r"(y)
               : "memory"
               : equal);
  TERMINATE(1);
equal:;
}

static void require_equal_pairs(const uint32_t *x, const uint32_t *y) {
  require_equal(x, y);
  require_equal(x + 8, y + 8);
}

static void big_integers(void) {
  static const uint32_t POWER[8] = {0, 1 << 8};
  BIGINT(SHIFT_LEFT, a, X, Y);
  BIGINT(PRODUCT, b, X, POWER);
  require_equal(a, b);
  BIGINT(SHIFT_RIGHT, a, a, Y);
  BIGINT(XOR, a, a, X);
  BIGINT(IS_LESS, b, X, Y);
  require_equal(a, b);
}

// (x + y)·y / y - y = x.
#define ROUND_TRIP(COMPUTE, ...)          \
  COMPUTE(__VA_ARGS__ ADD, a, X, Y);      \
  COMPUTE(__VA_ARGS__ MULTIPLY, a, a, Y); \
  COMPUTE(__VA_ARGS__ DIVIDE, a, a, Y);   \
  COMPUTE(__VA_ARGS__ SUBTRACT, a, a, Y)

#define INTEGERS(place, modulus)         \
  SET_UP(0, 8 * place + 5, x0, modulus); \
  SET_UP(0, 8 * place + 5, x1, modulus); \
  COMPARE(8 * place + 5, modulus, "x2"); \
  ROUND_TRIP(MODULAR, place, );          \
  require(ARE_EQUAL(place, a, X) && !ARE_EQUAL(place, a, Y))

static void modular_integers(void) {
  INTEGERS(0, BN254);
  INTEGERS(1, BLS12_381);

  MODULAR(0, MULTIPLY, a, X, X);
  MODULAR(0, HINT_ROOT, 0, a, 0);
  require(read_word());
  for (uint32_t i = 0; i < 8; i++) b[i] = read_word();
  MODULAR(0, MULTIPLY, b, b, b);
  require_equal(a, b);

  // This modulus is 3 mod 4, so -1 is no square.
  MODULAR(0, HINT_NON_SQUARE, 0, 0, 0);
  require(read_word() == BN254[0] - 1);
}

static void fp2(void) {
  SET_UP(2, 4, x0, BN254);
  SET_UP(2, 4, x1, BN254);
  ROUND_TRIP(FP2, );
  require_equal_pairs(a, X);
}

// 2G + G + G = 2·2G.
static void curve(void) {
  CURVE(SET_UP_CURVE, spare, BN254, G1);
  CURVE(SET_UP_CURVE, spare, BN254, 0);
  CURVE(DOUBLE_POINT, a, G1, 0);
  CURVE(ADD_POINTS, b, a, G1);
  CURVE(ADD_POINTS, b, b, G1);
  CURVE(DOUBLE_POINT, c, a, 0);
  require_equal_pairs(b, c);
}

// The extension only gives a hint: two elements of Fp12, which are not zero.
static void pairing(void) {
  const struct {
    const uint32_t *points;
    uint32_t count;
  } g1 = {G1, 1}, g2 = {G2, 1};
  INTRINSIC(CUSTOM_1, 3, 0, 0, &g1, &g2);
  uint32_t bits = 0;
  for (uint32_t i = 0; i < 2 * 12 * 8; i++) bits |= read_word();
  require(bits);
}

static void hashes(void) {
  static uint32_t sponge[50];
  KECCAK_ABSORB(sponge, sponge, 8);
  KECCAK_PERMUTE(sponge);
  require(sponge[0] == 0x40e1dde7);

  INTRINSIC(CUSTOM_0, 4, 3, spare, X, G2);

  static const uint32_t START[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372,
                                    0xa54ff53a, 0x510e527f, 0x9b05688c,
                                    0x1f83d9ab, 0x5be0cd19};
  static const _Alignas(4) uint8_t ABC[64] = {'a', 'b', 'c', 0x80, [63] = 24};
  INTRINSIC(CUSTOM_0, 4, 2, a, START, ABC);
}

void run(void) {
  big_integers();
  modular_integers();
  fp2();
  curve();
  pairing();
  hashes();
  reveal(a);
  TERMINATE(0);
}
