package dev.coppice.format.csv;

import dev.coppice.format.detect.FormatTally;
import dev.coppice.format.read.ColumnNames;
import dev.coppice.metadata.Schema;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the row that names a CSV file's columns: it has words above columns of numbers or dates. */
final class CsvHeader {
    private static final int MOST_ROWS_ABOVE = 30;
    private static final Pattern VALUE = Pattern.compile(
            "[-+\u2212(]?(\\p{Sc}\\h*[-(]?| )?[.,]?\\d.*|true|false|nan|-?inf(inity)?|[a-z]{3,9}\\.? \\d{1,2},? \\d{4}.*",
            Pattern.CASE_INSENSITIVE);

    /** Text in brackets, text with a sign that units have, or the commonest symbols. */
    private static final Pattern UNIT = Pattern.compile(
            "[(\\[].*[)\\]]|.{0,8}[%\u00b0\u00b2\u00b3\u00b5\u03bc\\p{Sc}].{0,8}"
                    + "|\\p{L}{1,4}/\\p{L}{1,4}\\d?|[mck]?m|[mk]?g|[mn]?s|m?l|[kM]?Wh?|[hk]?Pa|[kMG]?(Hz|B)(?<=..)|sec|min|h|lbs?|ft|mph|USD|EUR|GBP");

    /**
     * A row that has words where the others have numbers or dates, and has none of those itself.
     *
     * @param places those of the words
     * @param likely whether more speaks for units than one word, which may be a value like any other
     */
    record Units(long line, List<Integer> places, boolean likely) {}

    private final List<CsvRecord> rows;
    private final int width;
    private final BitSet valueColumns = new BitSet();

    CsvHeader(CsvSample sample) {
        this.rows = sample.rows();
        this.width = sample.width();
        List<CsvRecord> body = rows.subList(Math.min(rows.size() / 2, MOST_ROWS_ABOVE), rows.size());
        int[] balance = new int[width];
        body.forEach(row -> row.filled()
                .filter(place -> place < width && !FormatTally.isPlaceholder(row.bare(place)))
                .forEach(place -> balance[place] += isValue(row.bare(place)) ? 1 : -1));
        for (int place = 0; place < width; place++) {
            valueColumns.set(place, balance[place] > 0);
        }
    }

    static boolean isValue(String text) {
        return VALUE.matcher(text).matches();
    }

    static boolean hasValue(CsvRecord row) {
        return row.filled().anyMatch(place -> isValue(row.bare(place)));
    }

    /** A title or the names of groups may stand above it, but they fill fewer fields. */
    Optional<CsvRecord> find(Schema known) {
        CsvRecord header = null;
        long mostFilled = 0;
        boolean valuesAbove = false;
        for (CsvRecord row : rows.subList(0, Math.min(rows.size(), MOST_ROWS_ABOVE))) {
            long filled = row.filled().count();
            boolean names = labels(row) > 0
                    || isAlone(row)
                    || row.filled()
                            .allMatch(place ->
                                    ColumnNames.find(known, row.bare(place)).isPresent());
            boolean values = hasValue(row);
            if (filled > mostFilled && names && !(values && valuesAbove)) {
                header = row;
            }
            valuesAbove |= values;
            mostFilled = Math.max(mostFilled, filled);
        }
        return Optional.ofNullable(header).filter(this::isWideEnough);
    }

    /** Where no column holds numbers or dates, nothing marks a header but its place: at the top, or under a title. */
    Optional<CsvRecord> aboveText() {
        return rows.stream()
                .limit(valueColumns.isEmpty() ? MOST_ROWS_ABOVE : 0)
                .filter(row -> row.filled().count() >= Math.min(2, width) && isWideEnough(row))
                .findFirst();
    }

    /** An export of no rows still has its header. */
    private boolean isAlone(CsvRecord row) {
        return rows.size() == 1
                && row.line() == 1
                && width > 1
                && labels(row) == 0
                && row.filled().count() == width;
    }

    boolean isWideEnough(CsvRecord row) {
        return row.filled().count() * 2 >= width || row.extent() >= width;
    }

    /** Null unless the row may be a second header. */
    @Nullable
    Units units(CsvRecord row) {
        List<Integer> words = row.filled()
                .filter(place -> valueColumns.get(place) && !FormatTally.isPlaceholder(row.bare(place)))
                .boxed()
                .toList();
        if (words.isEmpty() || hasValue(row)) {
            return null;
        }
        boolean alone = width > 1 && row.filled().count() == 1;
        return new Units(row.line(), words, words.size() > 1 || alone || isUnit(row.bare(words.get(0))));
    }

    static boolean isUnit(String text) {
        return !FormatTally.isPlaceholder(text) && UNIT.matcher(text).matches();
    }

    /** How many more words it has in the columns of values than it has values. */
    private int labels(CsvRecord row) {
        return row.filled()
                .map(place -> {
                    String text = row.bare(place);
                    if (isValue(text)) {
                        return -1;
                    }
                    return valueColumns.get(place) && !FormatTally.isPlaceholder(text) ? 1 : 0;
                })
                .sum();
    }
}
