// Runs row programs as bytecode. `Operation` in Java defines each operation, and `Step` its fields.
#include "row_range.cuh"

enum RowOperation : u32 {
  CONSTANT,
  ROW,
  WORD,
  RECORD,
  SHARED,
  LISTED,
  BITS,
  ADD,
  SUBTRACT,
  MULTIPLY,
  MULTIPLY_HIGH,
  MULTIPLY_ADD,
  DOT_BYTES,
  DIVIDE,
  AND,
  OR,
  XOR,
  SHIFT_LEFT,
  SHIFT_RIGHT,
  SHIFT_RIGHT_SIGNED,
  EQUAL,
  BELOW,
  SELECT,
  REDUCE,
  FIELD_ADD,
  FIELD_SUBTRACT,
  FIELD_MULTIPLY,
  FIELD_INVERSE,
  STORE
};

constexpr u32 MAX_REGISTERS = 248, IMMEDIATE = 255;

struct alignas(16) RowStep {
  u32 operation_a_b_c;
  u32 target_n;
  u64 immediate;

  DEVICE RowOperation operation() const { return RowOperation(operation_a_b_c & 0xff); }
  DEVICE u32 target() const { return target_n & 0xffff; }
  DEVICE u32 n() const { return target_n >> 16; }

  DEVICE u64 operand(int position, const u64* registers) const {
    u32 number = operation_a_b_c >> 8 * (position + 1) & 0xff;
    return number == IMMEDIATE ? immediate : registers[number];
  }

  DEVICE u64 bits(u64 a) const { return a >> (n() & 0xff) & ~u64(0) >> (64 - (n() >> 8)); }
};

struct RowPiece {
  u32 first_step, end_step, first_column, first_word;
};

DEVICE u64 load_within(SharedWords table, u64 index) {
  return index < table.length ? table.words[index] : 0;
}

// A canonical value x is the representative of x / R, which sums and differences do not mind.
DEVICE u64 compute(RowStep step, u64 a, u64 b, u64 c) {
  Fp x{u32(a)}, y{u32(b)};
  switch (step.operation()) {
    case BITS:
      return step.bits(a);
    case ADD:
      return a + b;
    case SUBTRACT:
      return a - b;
    case MULTIPLY:
      return a * b;
    case MULTIPLY_HIGH:
      return __umul64hi(a, b);
    case MULTIPLY_ADD:
      return a * b + c;
    case DOT_BYTES:
      return __dp4a(u32(a >> 32), u32(b >> 32), __dp4a(u32(a), u32(b), 0u)) + c;
    case DIVIDE:
      return b == 0 ? ~u64(0) : a / b;
    case AND:
      return a & b;
    case OR:
      return a | b;
    case XOR:
      return a ^ b;
    case SHIFT_LEFT:
      return a << (b & 63);
    case SHIFT_RIGHT:
      return a >> (b & 63);
    case SHIFT_RIGHT_SIGNED:
      return int64_t(a) >> (b & 63);
    case EQUAL:
      return a == b;
    case BELOW:
      return a < b;
    case SELECT:
      return a != 0 ? b : c;
    case REDUCE:
      return (Fp::from_canonical(a >> 32) + x * Fp::constant(1)).bits;
    case FIELD_ADD:
      return (x + y).bits;
    case FIELD_SUBTRACT:
      return (x - y).bits;
    case FIELD_MULTIPLY:
      return (Fp::from_canonical(a) * y).bits;
    case FIELD_INVERSE:
      return power(Fp::from_canonical(a), P - 2).canonical();
    default:
      return step.immediate;
  }
}

// blockIdx.y is the piece. Each step is fetched a turn ahead, so the code has one to spare.
KERNEL interpret_rows(RowRange rows, const RowStep* __restrict__ code, const RowPiece* pieces) {
  u32 row = rows.row();
  if (row >= rows.end_row) return;
  RowPiece piece = pieces[blockIdx.y];
  const u64* record = rows.record(row);
  Fp* cells = rows.cell(row, piece.first_column);
  u64 registers[MAX_REGISTERS];
  RowStep next = code[piece.first_step];
#pragma unroll 1
  for (u32 i = piece.first_step; i < piece.end_step; i++) {
    RowStep step = next;
    next = code[i + 1];
    u64 a = step.operand(0, registers);
    if (step.operation() == STORE) {
      cells[size_t(step.target()) * rows.height] = Fp::from_canonical(step.bits(a));
      continue;
    }
    u64& target = registers[step.target()];
    switch (step.operation()) {
      case ROW:
        target = row;
        break;
      case WORD:
        target = record[piece.first_word + step.immediate];
        break;
      case RECORD:
        target = load_within({record, rows.record_words}, a);
        break;
      case SHARED:
        target = load_within(rows.shared[step.n()], a);
        break;
      default:
        target = compute(step, a, step.operand(1, registers), step.operand(2, registers));
    }
  }
}
