// A priority queue of pseudo-random events. It stands for ordinary integer
// code: arithmetic, shifts, multiplication, division, calls, branches, and
// loads and stores of every width.

#include <stdint.h>

#define QUEUE_SIZE 255
#define BUCKETS 16381
#define PRIME 4294967291u

// OpenVM's instructions have the opcode custom-0, and funct3 tells them apart.
#define TERMINATE(code) __asm__ volatile(".insn i 0x0b, 0, x0, x0, " #code)

static uint32_t queue[QUEUE_SIZE];
static uint16_t counts[BUCKETS];
static int8_t drifts[BUCKETS];

// The stream then holds the input's length, and its bytes padded to a word.
static void open_input(void) { __asm__ volatile(".insn i 0x0b, 3, x0, x0, 0"); }

static uint32_t read_word(void) {
  uint32_t word;
  __asm__ volatile(".insn i 0x0b, 1, %1, x0, 0" : "=m"(word) : "r"(&word));
  return word;
}

static void reveal(uint32_t offset, uint32_t word) {
  __asm__ volatile(".insn i 0x0b, 2, %0, %1, 0" : : "r"(offset), "r"(word));
}

// Takes one to nine digits, and white space after them.
static uint32_t read_count(void) {
  open_input();
  uint32_t length = read_word(), word = 0, count = 0, digits = 0;
  for (uint32_t i = 0; i < length; i++, word >>= 8) {
    if (i % 4 == 0) word = read_word();
    uint32_t letter = word & 0xff;
    if (letter - '0' < 10 && digits == i) {
      count = 10 * count + (letter - '0');
      digits++;
    } else if (letter != ' ' && letter - '\t' > '\r' - '\t') {
      TERMINATE(1);
    }
  }
  if (digits == 0 || digits > 9) TERMINATE(1);
  return count;
}

static uint32_t xorshift(uint32_t x) {
  x ^= x << 13;
  x ^= x >> 17;
  return x ^ (x << 5);
}

// The queue is a binary heap with the earliest time first.
__attribute__((noinline)) static void replace_earliest(uint32_t time) {
  uint32_t hole = 0;
  for (uint32_t child = 1; child < QUEUE_SIZE; child = 2 * hole + 1) {
    child += queue[child + 1] < queue[child];
    if (time <= queue[child]) break;
    queue[hole] = queue[child];
    hole = child;
  }
  queue[hole] = time;
}

static uint32_t simulate(uint32_t events) {
  uint32_t random = 1, checksum = 0;
  for (uint32_t event = 0; event < events; event++) {
    random = xorshift(random);
    uint32_t now = queue[0], bucket = random % BUCKETS;
    int32_t drift = drifts[bucket];
    drifts[bucket] = (int8_t)((drift >> 1) + (random >> 24));
    uint32_t count = ++counts[bucket];
    replace_earliest(now + 256 + drift + (random >> 20) / (count % 8 + 1));
    uint64_t product = (uint64_t)(checksum ^ now) * random;
    checksum = ((uint32_t)product + 5 * (uint32_t)(product >> 32)) % PRIME;
  }
  return checksum;
}

void run(void) {
  uint32_t events = read_count();
  reveal(0, events);
  reveal(4, simulate(events));
  TERMINATE(0);
}

__asm__(".globl _start\n_start:\n  lla sp, stack_top\n  tail run");
