package dev.coppice.engine.duckdb;

/** Counts the values that one statement's expressions hold at once, which DuckDB leaves out of its own limit. */
final class ValueMemory {
    private final long limit;
    private long total;

    ValueMemory(long limit) {
        this.limit = limit;
    }

    long limit() {
        return limit;
    }

    /** One expression's values, which last until it is given its next chunk of rows. */
    final class Holding {
        private long held;

        /** Throws if they would not fit. */
        void replace(long bytes) {
            synchronized (ValueMemory.this) {
                if (bytes - held > limit - total) {
                    throw DuckDbErrors.valuesTooLarge(limit);
                }
                total += bytes - held;
                held = bytes;
            }
        }

        void add(long bytes) {
            synchronized (ValueMemory.this) {
                replace(held + Math.min(bytes, limit + 1));
            }
        }
    }
}
