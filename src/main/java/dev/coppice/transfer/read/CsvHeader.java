package dev.coppice.transfer.read;

import dev.coppice.model.Schema;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the row that names a CSV file's columns: it has words above columns of numbers or dates. */
final class CsvHeader {
    private static final int MOST_ROWS_ABOVE = 30;
    private static final Pattern VALUE = Pattern.compile(
            "[-+\u2212(]?\\p{Sc}? ?[.,]?\\d.*|true|false|[a-z]{3,9}\\.? \\d{1,2},? \\d{4}.*", Pattern.CASE_INSENSITIVE);

    private final List<CsvRecord> rows;
    private final int width;
    private final BitSet valueColumns = new BitSet();

    CsvHeader(CsvSample sample) {
        this.rows = sample.rows();
        this.width = sample.width();
        List<CsvRecord> body = rows.subList(Math.min(rows.size() / 2, MOST_ROWS_ABOVE), rows.size());
        int[] balance = new int[width];
        body.forEach(row -> row.filled()
                .filter(place -> place < width && !FormTally.isPlaceholder(row.bare(place)))
                .forEach(place -> balance[place] += isValue(row.bare(place)) ? 1 : -1));
        for (int place = 0; place < width; place++) {
            valueColumns.set(place, balance[place] > 0);
        }
    }

    private static boolean isValue(String text) {
        return VALUE.matcher(text).matches();
    }

    /** A title or the names of groups may stand above it, but they fill fewer fields. */
    Optional<CsvRecord> find(Schema known) {
        CsvRecord header = null;
        long mostFilled = 0;
        for (CsvRecord row : rows.subList(0, Math.min(rows.size(), MOST_ROWS_ABOVE))) {
            long filled = row.filled().count();
            boolean names = labels(row) > 0
                    || isAlone(row)
                    || row.filled()
                            .allMatch(place ->
                                    ColumnNames.find(known, row.bare(place)).isPresent());
            if (filled > mostFilled && names) {
                header = row;
            }
            mostFilled = Math.max(mostFilled, filled);
        }
        return Optional.ofNullable(header).filter(this::isWideEnough);
    }

    /** An export of no rows still has its header. */
    private boolean isAlone(CsvRecord row) {
        return rows.size() == 1 && width > 1 && labels(row) == 0;
    }

    boolean isWideEnough(CsvRecord row) {
        return row.filled().count() * 2 >= width || row.extent() >= width;
    }

    /** Whether it is a second header, such as one of units. */
    boolean isAllLabels(CsvRecord row) {
        return labels(row) > 0
                && row.filled().filter(valueColumns::get).count() > 1
                && row.filled().noneMatch(place -> isValue(row.bare(place)));
    }

    /** How many more words it has in the columns of values than it has values. */
    private int labels(CsvRecord row) {
        return row.filled()
                .map(place -> {
                    String text = row.bare(place);
                    if (isValue(text)) {
                        return -1;
                    }
                    return valueColumns.get(place) && !FormTally.isPlaceholder(text) ? 1 : 0;
                })
                .sum();
    }
}
