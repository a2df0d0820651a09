#include "sums.cuh"

// Ends a round of several launches.
KERNEL publish_sums(Mailbox mailbox) { mailbox.publish(); }
