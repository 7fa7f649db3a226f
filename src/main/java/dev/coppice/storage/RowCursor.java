package dev.coppice.storage;

import java.io.IOException;
import java.util.List;
import java.util.PriorityQueue;

/** Steps through {@link Packed} rows, starting before the first. */
interface RowCursor {
    boolean advance() throws IOException;

    byte[] bytes();

    int offset();

    /** The rows of sorted runs, in order. Of rows with equal keys, those of an earlier run come first. */
    static RowCursor merge(List<RowCursor> runs) throws IOException {
        return runs.size() == 1 ? runs.get(0) : new Merge(runs);
    }

    final class Merge implements RowCursor {
        private record Run(RowCursor rows, int place) implements Comparable<Run> {
            @Override
            public int compareTo(Run other) {
                int order = Packed.compareKeys(rows.bytes(), rows.offset(), other.rows.bytes(), other.rows.offset());
                return order != 0 ? order : Integer.compare(place, other.place);
            }
        }

        private final PriorityQueue<Run> waiting = new PriorityQueue<>();
        private Run current = new Run(new RowBuffer().cursor(), -1);

        private Merge(List<RowCursor> runs) throws IOException {
            for (int place = 0; place < runs.size(); place++) {
                if (runs.get(place).advance()) {
                    waiting.add(new Run(runs.get(place), place));
                }
            }
        }

        @Override
        public boolean advance() throws IOException {
            if (current.rows.advance()) {
                if (waiting.isEmpty() || current.compareTo(waiting.element()) < 0) {
                    return true;
                }
                waiting.add(current);
            } else if (waiting.isEmpty()) {
                return false;
            }
            current = waiting.remove();
            return true;
        }

        @Override
        public byte[] bytes() {
            return current.rows.bytes();
        }

        @Override
        public int offset() {
            return current.rows.offset();
        }
    }
}
