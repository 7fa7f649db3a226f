package dev.coppice.format.append;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.format.read.BadRow;
import java.util.SortedMap;
import java.util.TreeMap;

/** Gathers the first fault of each bad row of an append. One such row refuses them all. */
public final class BadRows {
    /** Their messages must fit in a response. */
    private static final int MOST = 5_000;

    private final SortedMap<Integer, BadRow> faults = new TreeMap<>();

    /** Has the faults by the rows' places, from 0. There may be more. */
    public static final class Found extends CoppiceException {
        private final transient SortedMap<Integer, BadRow> faults;

        private Found(SortedMap<Integer, BadRow> faults) {
            super(
                    Reason.INVALID,
                    "Errors found while processing rows. Please refer to the row_errors field for details. The list"
                            + " may not be complete because of the size limitations.");
            this.faults = faults;
        }

        public SortedMap<Integer, BadRow> faults() {
            return faults;
        }
    }

    public void add(int row, BadRow fault) {
        faults.putIfAbsent(row, fault);
        if (faults.size() == MOST) {
            check();
        }
    }

    public void check() {
        if (!faults.isEmpty()) {
            throw new Found(faults);
        }
    }
}
