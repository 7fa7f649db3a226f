package dev.coppice.transfer.read;

import dev.coppice.model.CoppiceException;
import dev.coppice.transfer.SourceFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The first records of a CSV file, as one delimiter splits them.
 *
 * @param records from the first that is not skipped unseen, with the empty ones
 */
record CsvSample(String delimiter, List<CsvRecord> records) {
    private static final int ROWS = 200;
    private static final int CHARACTERS = 1 << 20;

    /** In order of preference. The comma is late, since it is also found in numbers. */
    private static final List<String> DELIMITERS = List.of("\t", ";", ",", "|");

    /** With the delimiter that gives the most rows the same number of fields. */
    static CsvSample take(SourceFile file, Reading reading) {
        String stated = reading.options().csv().delimiter();
        FileRequest request = reading.request();
        boolean oneColumn = !request.detect() && request.schema().columns().size() == 1;
        Stream<String> delimiters =
                stated != null ? Stream.of(stated) : (oneColumn ? List.of(",") : DELIMITERS).stream();
        CsvSample best = delimiters
                .filter(delimiter -> delimiter.indexOf(reading.options().csv().quote()) < 0)
                .map(delimiter -> take(file, delimiter, reading))
                .max(Comparator.comparingLong(CsvSample::score))
                .orElseThrow();
        if (stated != null || !request.detect() || !best.isPadded()) {
            return best;
        }
        CsvSample padded = take(file, best.delimiter + " ", reading);
        return padded.score() >= best.score() ? padded : best;
    }

    private static CsvSample take(SourceFile file, String delimiter, Reading reading) {
        Long skipped = reading.options().csv().skipLeadingRows();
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
                    if (records.size() == ROWS || (characters > CHARACTERS && records.size() > 1)) {
                        return new CsvSample(delimiter, records);
                    }
                }
            }
            return new CsvSample(delimiter, records);
        } catch (CoppiceException misplacedQuote) {
            // Either the delimiter is wrong, or the fault is met again when the rows are read.
            return new CsvSample(delimiter, records);
        }
    }

    /** The records that hold something. */
    List<CsvRecord> rows() {
        return records.stream().filter(record -> record.extent() > 0).toList();
    }

    /** The most common number of fields. */
    int width() {
        return rows().stream()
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
        return 2 * rows().stream().filter(row -> row.size() == width).count();
    }

    /** Whether a space follows every delimiter of the first row that has some. */
    private boolean isPadded() {
        return rows().stream()
                .filter(row -> row.extent() > 1)
                .limit(1)
                .anyMatch(row -> IntStream.range(1, row.size())
                        .mapToObj(row::field)
                        .allMatch(field -> field != null && field.startsWith(" ")));
    }

    /** Whether its writer quotes every field, so that quotes around nothing do not tell empty text from NULL. */
    boolean quotesEverything() {
        return rows().stream().allMatch(row -> row.quotedFields() == row.size());
    }
}
