package org.shardspark.internal.gpu;

/** The device addresses of what every kernel of one round reads. */
record ZerocheckRound(int index, long layouts, long publicValues, long eq) {}
