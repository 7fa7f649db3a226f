package dev.coppice.transfer.read;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One row of a CSV file. A field with nothing in it, not even quotes, is null. */
record CsvRecord(long line, @Nullable String[] fields, int quotedFields, int characters) implements TextRecords.Record {

    int size() {
        return fields.length;
    }

    /** The field without spaces around it; empty if there is none. */
    String bare(int place) {
        String field = place < fields.length ? fields[place] : null;
        return field == null ? "" : field.strip();
    }

    /** The number of fields up to the last one that holds something. */
    int extent() {
        int extent = fields.length;
        while (extent > 0 && bare(extent - 1).isEmpty()) {
            extent--;
        }
        return extent;
    }

    /** The places of the fields that hold something. */
    IntStream filled() {
        return IntStream.range(0, fields.length).filter(place -> !bare(place).isEmpty());
    }
}
