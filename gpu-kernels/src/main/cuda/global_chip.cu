// SP1's Global chip, whose columns and rules are described in GlobalTable.java.
#include "poseidon2.cuh"
#include "senders.cuh"
#include "septic_curve.cuh"
#include "sums.cuh"

constexpr u32 THREADS = 128;
constexpr u32 MAX_OFFSET = 255;
constexpr u32 MAX_RECEIVED = 63 << 24;

enum : u32 {
  KIND = RATE,
  LIMBS,
  POINT = LIMBS + 2,
  FULL_STATES = POINT + 2 * SEPTIC_DEGREE,
  PARTIAL_STATE = FULL_STATES + 8 * WIDTH,
  OUTPUT = PARTIAL_STATE + WIDTH + 19,
  OFFSET = OUTPUT + WIDTH,
  SIGN_BYTES,
  IS_REAL = SIGN_BYTES + 4,
  IS_RECEIVE,
  IS_SEND,
  INDEX,
  SUM_BEFORE,
  SUM_AFTER = SUM_BEFORE + 2 * SEPTIC_DEGREE,
};

// The rows from `messages` on are padding.
struct Table {
  Fp* cells;
  u32 height, messages;

  DEVICE Fp& at(u32 row, u32 column) const { return cells[size_t(column) * height + row]; }
  DEVICE void set(u32 row, u32 column, u32 canonical) const {
    at(row, column) = Fp::from_canonical(canonical);
  }
};

struct Message {
  RowForm multiplicity;
  RowForm words[RATE];
  RowForm is_send, is_receive, kind;
};

// A thread's lookup on one row of a sender. Threads are in the order of the messages.
struct Candidate {
  Sender sender;
  const RowTerm* terms;
  const Message* message;
  u32 row;

  DEVICE Candidate(const Sender* senders, const Message* messages, const RowTerm* terms)
      : sender(Sender::of_block(senders)), terms(terms) {
    u32 item = (blockIdx.x - sender.first_block) * THREADS + threadIdx.x;
    message = messages + sender.first_lookup + item % sender.lookups;
    row = item / sender.lookups;
  }

  DEVICE u32 value(RowForm form) const { return sender.evaluate<1>(form, terms, {{row}})[0]; }
  DEVICE bool is_sent() const { return row < sender.height && value(message->multiplicity) != 0; }
};

KERNEL count_messages(const Sender* senders, const Message* messages, const RowTerm* terms,
                      u32* counts) {
  u32 count = __syncthreads_count(Candidate(senders, messages, terms).is_sent());
  if (threadIdx.x == 0) counts[blockIdx.x] = count;
}

// `first_rows` has the sum of the counts before each block's.
KERNEL gather_messages(const Sender* senders, const Message* messages, const RowTerm* terms,
                       const u32* first_rows, Table table) {
  __shared__ u32 warp_counts[THREADS / WARP];
  Candidate own(senders, messages, terms);
  bool sent = own.is_sent();
  u32 lanes = __ballot_sync(ALL_LANES, sent), lane = threadIdx.x % WARP;
  if (lane == 0) warp_counts[threadIdx.x / WARP] = __popc(lanes);
  __syncthreads();
  if (!sent) return;
  u32 row = first_rows[blockIdx.x] + __popc(lanes & ((1u << lane) - 1));
  for (u32 warp = 0; warp < threadIdx.x / WARP; warp++) row += warp_counts[warp];
  for (u32 i = 0; i < RATE; i++) table.set(row, i, own.value(own.message->words[i]));
  table.set(row, IS_SEND, own.value(own.message->is_send));
  table.set(row, IS_RECEIVE, own.value(own.message->is_receive));
  table.set(row, KIND, own.value(own.message->kind));
}

DEVICE void load_input(State& s, Table table, u32 row, u32 offset) {
#pragma unroll
  for (int i = 0; i < WIDTH; i++) s[i] = i < RATE ? table.at(row, i) : Fp{};
  s[0] = s[0] + table.at(row, KIND) * Fp::constant(1 << 24);
  s[RATE - 1] = s[RATE - 1] + Fp::from_canonical(offset << 16);
}

// Returns the offset, and writes the point and its sign's bytes. The `lanes` that search take their
// roots together, once all have a square. If no offset serves, which has a chance of 2^-253, the
// point is false.
DEVICE u32 find_point(Table table, u32 row, u32 lanes) {
  for (u32 offset = 0;; offset++) {
    Septic x, square;
    Fp norm;
    for (;; offset++) {
      State s;
      load_input(s, table, row, offset);
      permute(s);
      x = Septic::of([&](int k) { return s[k]; });
      square = square_of_y(x);
      Norm of_square(square);
      norm = of_square.value;
      if (of_square.is_square() || offset == MAX_OFFSET) break;
    }
    __syncwarp(lanes);
    Septic y = root(square, norm);
    u32 last = y.c[SEPTIC_DEGREE - 1].canonical(), size = min(last, P - last);
    bool fails = size - 1 >= MAX_RECEIVED && offset < MAX_OFFSET;
    lanes = __ballot_sync(lanes, fails);
    if (fails) continue;
    bool receives = table.at(row, IS_RECEIVE).bits != 0;
    SepticPoint{x, receives == (last == size) ? y : Septic{} - y}.store(&table.at(row, POINT),
                                                                        table.height);
    for (u32 i = 0; i < 4; i++) table.set(row, SIGN_BYTES + i, (size - 1) >> 8 * i & 0xff);
    return offset;
  }
}

DEVICE void store_state(Table table, u32 row, u32 column, const State& s) {
#pragma unroll
  for (int i = 0; i < WIDTH; i++) table.at(row, column + i) = s[i];
}

// The table has the states between rounds, of which `permute` holds none as it is.
struct PlainConstants {
  Fp full[8][WIDTH];
  Fp partial[20];
};

__constant__ PlainConstants plain_constants;

DEVICE void plain_external_layer(State& s) {
  LooseState loose;
#pragma unroll
  for (int i = 0; i < WIDTH; i++) loose[i] = s[i].bits;
  external_layer(loose);
#pragma unroll
  for (int i = 0; i < WIDTH; i++) s[i] = {lift(loose[i])};
}

DEVICE Fp cube(Fp x) { return x * x * x; }

DEVICE void full_round(State& s, int round) {
#pragma unroll
  for (int i = 0; i < WIDTH; i++) s[i] = cube(s[i] + plain_constants.full[round][i]);
  plain_external_layer(s);
}

DEVICE void partial_round(State& s, int round) {
  s[0] = cube(s[0] + plain_constants.partial[round]);
  u64 sum = 0;
#pragma unroll
  for (int i = 0; i < WIDTH; i++) sum += s[i].bits;
  s[0] = Fp::reduce(halves_of(sum + 2 * (-s[0]).bits));
#pragma unroll
  for (int i = 1; i < WIDTH; i++) {
    s[i] =
        Fp::reduce(halves_of(sum + (u64(s[i].bits) << FieldRounds<KoalaBear>::diagonal_shift(i))));
  }
}

DEVICE void store_permutation(Table table, u32 row, State& s) {
  store_state(table, row, FULL_STATES, s);
  plain_external_layer(s);
#pragma unroll 1
  for (int round = 0; round < 4; round++) {
    full_round(s, round);
    store_state(table, row, round < 3 ? FULL_STATES + (round + 1) * WIDTH : PARTIAL_STATE, s);
  }
#pragma unroll 1
  for (int round = 0; round < 20; round++) {
    partial_round(s, round);
    if (round < 19) table.at(row, PARTIAL_STATE + WIDTH + round) = s[0];
  }
#pragma unroll 1
  for (int round = 4; round < 8; round++) {
    store_state(table, row, FULL_STATES + round * WIDTH, s);
    full_round(s, round);
  }
  store_state(table, row, OUTPUT, s);
}

// A thread for each row writes the point and the cells before the permutation and after it.
KERNEL __launch_bounds__(THREADS) find_points(Table table, SepticPoint filler) {
  u32 row = grid_thread(), lanes = __ballot_sync(ALL_LANES, row < table.messages);
  if (row < table.messages) {
    u32 first_word = table.at(row, 0).canonical();
    table.set(row, LIMBS, first_word & 0xffff);
    table.set(row, LIMBS + 1, first_word >> 16 & 0xff);
    table.set(row, IS_REAL, 1);
    table.set(row, INDEX, row);
    table.set(row, OFFSET, find_point(table, row, lanes));
  } else if (row < table.height) {
    for (u32 column = 0; column < SUM_BEFORE; column++) table.at(row, column) = {};
    filler.store(&table.at(row, POINT), table.height);
  }
}

KERNEL __launch_bounds__(THREADS) store_permutations(Table table) {
  u32 row = grid_thread();
  if (row >= table.height) return;
  State s;
  load_input(s, table, row, table.at(row, OFFSET).canonical());
  store_permutation(table, row, s);
}

// pairs[i] = points[2i] + points[2i + 1], for i below `count`.
KERNEL __launch_bounds__(THREADS) add_pairs(const Fp* points, u32 count, u32 height, Fp* pairs) {
  u32 i = grid_thread();
  if (i >= count) return;
  (SepticPoint::load(points + 2 * i, height) + SepticPoint::load(points + 2 * i + 1, height))
      .store(pairs + i, height);
}

// sums[j] = origin + points[0] + ... + points[j] for j below `count`, given the same for the pairs.
// The sums may replace the points.
KERNEL __launch_bounds__(THREADS) spread_sums(const Fp* points, const Fp* pair_sums, u32 count,
                                              u32 height, SepticPoint origin, Fp* sums) {
  u32 i = grid_thread();
  if (2 * i >= count) return;
  SepticPoint before = i == 0 ? origin : SepticPoint::load(pair_sums + i - 1, height);
  (before + SepticPoint::load(points + 2 * i, height)).store(sums + 2 * i, height);
  if (2 * i + 1 < count) SepticPoint::load(pair_sums + i, height).store(sums + 2 * i + 1, height);
}

// Writes the sum before each row, both sums of the padding, and the total as one row.
KERNEL __launch_bounds__(THREADS) link_sums(Table table, SepticPoint origin, Fp* total) {
  auto sum_before = [&](u32 row) {
    return row == 0 ? origin : SepticPoint::load(&table.at(row - 1, SUM_AFTER), table.height);
  };
  u32 row = grid_thread();
  if (row == 0) sum_before(table.messages).store(total, 1);
  if (row < table.messages) {
    sum_before(row).store(&table.at(row, SUM_BEFORE), table.height);
  } else if (row < table.height) {
    origin.store(&table.at(row, SUM_BEFORE), table.height);
    (origin + SepticPoint::load(&table.at(row, POINT), table.height))
        .store(&table.at(row, SUM_AFTER), table.height);
  }
}
