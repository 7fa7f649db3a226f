package dev.coppice.format.csv;

import com.google.common.base.CharMatcher;
import dev.coppice.bucket.SourceFile;
import dev.coppice.common.CoppiceException;
import dev.coppice.format.read.FileRequest;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.format.read.TextBlocks;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The first records of a CSV file, as one delimiter splits them.
 *
 * @param records from the first that is not skipped unseen, with the empty ones
 * @param clean whether every quote is where this delimiter needs it to be
 */
record CsvSample(String delimiter, List<CsvRecord> records, boolean clean) {
    private static final int ROWS = 200;
    private static final int CHARACTERS = 1 << 20;

    /** In order of preference. The comma is late, since it is also found in numbers. */
    private static final List<String> DELIMITERS = List.of("\t", ";", ",", "|");

    private static final Pattern PUNCTUATION = Pattern.compile(", |\\d,\\d");

    /** No writer has to quote such a field. */
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_.-]+");

    /** With the delimiter that suits the quotes, and gives the most rows the same number of fields. */
    static CsvSample take(SourceFile file, ReadAttempt reading) {
        String stated = reading.options().csv().delimiter();
        Long skipped = reading.options().csv().skipLeadingRows();
        FileRequest request = reading.request();
        boolean oneColumn = !request.detect() && request.schema().columns().size() == 1;
        Stream<String> delimiters =
                stated != null ? Stream.of(stated) : (oneColumn ? List.of(",") : DELIMITERS).stream();
        CsvSample best = delimiters
                .filter(delimiter -> delimiter.indexOf(reading.options().csv().quote()) < 0)
                .map(delimiter -> take(file, delimiter, skipped, ROWS, reading))
                .max(Comparator.comparing((CsvSample sample) -> sample.clean && sample.score() > 0)
                        .thenComparingLong(CsvSample::score)
                        .thenComparing(sample ->
                                sample.width() == request.schema().columns().size())
                        .thenComparing(sample -> request.detect() || !sample.hasBareComma()))
                .orElseThrow();
        if (stated != null || !request.detect() || !best.isPadded()) {
            return best;
        }
        CsvSample padded = take(file, best.delimiter + " ", skipped, ROWS, reading);
        return padded.score() >= best.score() ? padded : best;
    }

    /** For each of many files. Two rows will do, unless they hint at quotes around all, a trailing delimiter or units. */
    static CsvSample brief(SourceFile file, String delimiter, long skipped, ReadAttempt reading) {
        CsvSample two = take(file, delimiter, skipped, 2, reading);
        List<CsvRecord> rows = two.rows();
        boolean plain = rows.size() == 2
                && rows.get(1).quotedFields() < rows.get(1).size()
                && (skipped == 0 || rows.get(0).extent() == rows.get(0).size())
                && (!reading.request().detect() || CsvHeader.hasValue(rows.get(1)));
        return plain ? two : take(file, delimiter, skipped, ROWS, reading);
    }

    private static CsvSample take(
            SourceFile file, String delimiter, @Nullable Long skipped, int rows, ReadAttempt reading) {
        List<CsvRecord> records = new ArrayList<>();
        TextBlocks.Quoting quoting = TextBlocks.Quoting.of(delimiter, reading);
        try (TextBlocks blocks = new TextBlocks(file, reading, quoting, 1)) {
            long place = 0;
            long characters = 0;
            for (TextBlocks.Block block = blocks.next(); block != null; block = blocks.next()) {
                CsvSplitter splitter = new CsvSplitter(file, block, quoting);
                for (CsvRecord record = new CsvRecord(); splitter.next(record); record = new CsvRecord()) {
                    // The last of the skipped rows may be the header.
                    if (skipped == null || ++place >= skipped) {
                        records.add(record);
                        characters += record.characters() + record.size();
                    }
                    if (records.size() == rows || (characters > CHARACTERS && records.size() > 1)) {
                        return of(delimiter, records, quoting.quote());
                    }
                }
            }
            return of(delimiter, records, quoting.quote());
        } catch (CoppiceException misplacedQuote) {
            // Either the delimiter is wrong, or the fault is met again when the rows are read.
            return new CsvSample(delimiter, records, false);
        }
    }

    private static CsvSample of(String delimiter, List<CsvRecord> records, char quote) {
        return new CsvSample(delimiter, records, unquotedFields(records).noneMatch(field -> field.indexOf(quote) >= 0));
    }

    private static Stream<String> unquotedFields(List<CsvRecord> records) {
        return records.stream()
                .flatMap(row ->
                        row.filled().filter(place -> !row.isQuoted(place)).mapToObj(row::bare));
    }

    /** The last of so many skipped records, if the sample starts there and that holds something. */
    Optional<CsvRecord> header(long skipped) {
        return records.stream()
                .limit(Math.min(skipped, 1))
                .filter(row -> row.extent() > 0)
                .findFirst();
    }

    /** The records that hold something. */
    List<CsvRecord> rows() {
        return records.stream().filter(record -> record.extent() > 0).toList();
    }

    /** The most common number of fields. */
    int width() {
        return shaped().stream()
                .map(CsvRecord::size)
                .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(0);
    }

    private long score() {
        int width = width();
        if (width <= 1) {
            return delimiter.equals(",") ? 1 : 0;
        }
        return 2 * shaped().stream().filter(row -> row.size() == width).count();
    }

    /** Rows of nothing but NULLs have the table's width too, but so may a spreadsheet's margin. */
    private List<CsvRecord> shaped() {
        List<CsvRecord> rows = rows();
        return rows.isEmpty() ? records : rows;
    }

    /** Whether a field has a comma that is neither in a number nor in a sentence, and so more likely a delimiter. */
    private boolean hasBareComma() {
        return unquotedFields(records)
                .anyMatch(field ->
                        field.contains(",") && !PUNCTUATION.matcher(field).find());
    }

    /** Whether a space follows every delimiter of the first row that has some. */
    private boolean isPadded() {
        return rows().stream()
                .filter(row -> row.extent() > 1)
                .limit(1)
                .anyMatch(row -> IntStream.range(1, row.size())
                        .mapToObj(place -> row.isQuoted(place) ? null : row.field(place))
                        .allMatch(field -> field != null && field.startsWith(" ")));
    }

    /** Whether its writer quotes every field, so that quotes around nothing do not tell empty text from NULL. */
    boolean quotesEverything() {
        List<CsvRecord> rows = rows();
        return rows.stream().allMatch(row -> row.quotedFields() == row.size())
                && rows.stream()
                        .flatMap(row -> row.filled().mapToObj(row::field))
                        .anyMatch(field -> field != null
                                && WORD.matcher(field).matches()
                                && CharMatcher.anyOf(delimiter).matchesNoneOf(field));
    }
}
